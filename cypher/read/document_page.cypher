// Some of a corpus's documents, with the uploads that are not stored yet, and counts of them all.
// $states has, by name, the state of each upload that is not indexed.
WITH COLLECT {
  MATCH (:Corpus {kg_key: $corpus})-[:HAS_DOCUMENT]->(document:Document)
  WHERE CASE WHEN $filtered THEN EXISTS {
    OPTIONAL MATCH (document)-[holds:HAS_PASSAGE]->(passage)
    // include reason/parts/filters
    RETURN date
  } ELSE true END
  RETURN document
} AS stored
WITH stored, [d IN stored WHERE d.uploaded AND $states[d.source] IS NOT NULL | d.source] AS replaced
UNWIND [d IN stored | {
         name: d.source, document: d,
         state: coalesce(CASE WHEN d.uploaded THEN $states[d.source] END, 'indexed')
       }] + [name IN keys($states) WHERE NOT ($filtered OR name IN replaced)
             | {name: name, state: $states[name]}] AS row
WITH row, toLower(row.name + ' ' + coalesce(row.document.title, '')) AS text
WHERE row.name = coalesce($name, row.name) AND all(word IN $words WHERE text CONTAINS toLower(word))
WITH row ORDER BY $ranks[row.state], row.name, row.document IS NULL
WITH collect(row) AS rows
RETURN [state IN $counted | [state, size([row IN rows WHERE row.state = state])]] AS counts,
       COLLECT {
         UNWIND [row IN rows WHERE row.state = coalesce($state, row.state)][$start..$end] AS row
         WITH row, row.document AS d
         RETURN row {
           .name, .state, stored: d IS NOT NULL, uploaded: d IS NULL OR d.uploaded IS NOT NULL,
           sentences: coalesce(d.sentences, 0), date: d.date, version: d.version, title: d.title,
           size: d.size, fields: [name IN coalesce(d.fields, []) | [name, d[name]]],
           supersedes: COLLECT { MATCH (d)-[:SUPERSEDES]->(older:Document) RETURN older.source }
         }
       } AS page
