// The entities that a corpus, or one of its documents, says most about.
// $document: text = *  A file's name, or the end of its path.
// $type: type = *  person, organisation, place, product or other.
// $search: text = *  Only those with a spelling that holds this.
// $corpus: text = default
// $limit: integer = 20
// Needs entities.
MATCH (:Corpus {name: $corpus, backend: $backend})-[:HAS_DOCUMENT]->(document:Document)
WHERE $document IN ['*', document.path] OR document.path ENDS WITH '/' + $document
MATCH (document)-[holds:HAS_PASSAGE]->(passage)
// include reason/parts/filters
MATCH (passage)-[:HAS_SENTENCE*0..1]->(owner)-[edge:MENTIONS|DESCRIBES]->(entity)
WHERE $type IN ['*', entity.type]
// A passage counts once. Things with a type count most, and headings, flags and terms least.
WITH entity, document, passage, count(DISTINCT nullIf(owner, passage)) AS sentences, max(CASE
  WHEN edge:DESCRIBES THEN 0.01 * edge.score
  WHEN entity.type <> 'other' THEN 1.0
  WHEN entity.votes IS NOT NULL THEN 0.2
  ELSE 0.05 * edge.score
END) AS score
// One document's repeats count for less than other documents do.
WITH entity, document, count(passage) AS passages, sum(sentences) AS sentences,
     sum(score) / sqrt(count(passage)) AS weight
WITH entity, sum(weight) AS weight, sum(passages) AS passages, count(document) AS documents,
     sum(sentences) AS sentences
WHERE $search = '*' OR any(alias IN entity.aliases WHERE toLower(alias) CONTAINS toLower($search))
WITH *, round(weight, 2) AS rounded ORDER BY rounded DESC, sentences DESC, entity.name LIMIT $limit
RETURN entity.name AS entity, rounded AS weight, passages, documents, entity.aliases AS aliases,
       entity.type AS type
