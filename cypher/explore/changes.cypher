// What changed between two versions of a document: the sentences that only one of them has.
// $source: text  The newer one, as `corpus list` has it.
// $older: text = *  By default, the one that it supersedes.
// $corpus: text = default
MATCH (home:Corpus {name: $corpus, backend: $backend})-[:HAS_DOCUMENT]->(new:Document {source: $source})
MATCH (home)-[:HAS_DOCUMENT]->(old:Document)
WHERE old.source = $older OR ($older = '*' AND (new)-[:SUPERSEDES]->(old))
CALL (old, new) {
  UNWIND [old, new] AS document
  MATCH (document)-[holds:HAS_PASSAGE]->(passage)-[place:HAS_SENTENCE]->(sentence)
  WITH coalesce(sentence.original, sentence.text) AS quote, collect(DISTINCT document) AS holders,
       collect([holds.position, place.position, passage.heading, sentence]) AS places
  WHERE size(holders) = 1
  UNWIND places AS place
  WITH *, holders[0] = new AS added ORDER BY place[..2]
  // A section's removals stand just before its additions.
  WITH last(split(place[2], ' > ')) AS heading, min(place[0]) AS position,
       collect({added: added, quote: quote, sentence: place[3], place: place[..2]}) AS rows
  UNWIND rows AS row
  RETURN heading, position, row
}
WITH * ORDER BY old.source, position, heading, row.added, row.place
RETURN CASE WHEN row.added THEN 'added' ELSE 'removed' END AS change, heading, row.quote AS quote,
       row.sentence.source AS source, row.sentence.page AS page, row.sentence.line AS line
