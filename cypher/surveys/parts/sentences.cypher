// The sentences that meet all $conditions. Each has the keys of entities, and a pattern of words.
// They are among those that name the $start.anchors and the $start.candidates of a search, or else anywhere.
CALL () {
  UNWIND $start.anchors AS key
  MATCH (:Entity {kg_key: key})<-[edge:MENTIONS|REFERS_TO|DESCRIBES]-(owner) WHERE edge.score > 0.5 OR NOT edge:DESCRIBES
  RETURN CASE WHEN edge:DESCRIBES THEN [(owner)-[:HAS_SENTENCE]->(own) | own] ELSE [owner] END AS found
  UNION ALL
  UNWIND $start.candidates AS key
  MATCH (sentence:Sentence {kg_key: key}) RETURN [sentence] AS found
  UNION ALL
  MATCH (corpus:Corpus {kg_key: $corpus}) WHERE $start.anywhere
  MATCH (corpus)-[:HAS_DOCUMENT]->(document)-[holds:HAS_PASSAGE]->(passage)
  WHERE $filters.source IS NULL OR document.source =~ $filters.source
  RETURN [(passage)-[:HAS_SENTENCE]->(own) | own] AS found
}
UNWIND found AS sentence
WITH DISTINCT sentence
CALL (sentence) {
  MATCH (sentence)<-[place:HAS_SENTENCE]-(passage)<-[holds:HAS_PASSAGE]-(document)
  WHERE document.draft_of IS NULL
  RETURN passage, holds, document, [document.source, holds.position, place.position] AS position LIMIT 1
}
WITH *, last(split(coalesce(passage.heading, ''), ' > ')) + ' | ' + sentence.text AS text,
     [(sentence)-[:MENTIONS|REFERS_TO]->(entity) | entity.kg_key]
     + [(passage)-[edge:DESCRIBES]->(entity) WHERE edge.score > 0.5 | entity.kg_key] AS named
WHERE all(wanted IN $conditions WHERE
  any(key IN wanted.entities WHERE key IN named) OR coalesce(text =~ wanted.pattern, false))
// include explore/parts/fact_date
