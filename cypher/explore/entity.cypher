// All that the corpus says about an entity, with sources and dates.
// $name: entity  In any of its spellings.
// $corpus: text = default
// $limit: integer = 100
// Needs entities.
WITH $name AS forms
// include explore/parts/named_entity
CALL (entity) {
  MATCH (entity)<-[:MENTIONS|REFERS_TO]-(sentence) RETURN sentence, true AS mentions
  UNION
  // "It weighs 4 kg", under a heading that names it.
  MATCH (entity)<-[about:DESCRIBES]-(passage)-[:HAS_SENTENCE]->(sentence)
  WHERE about.score > 0.5 AND EXISTS { (passage)<-[:HAS_PASSAGE]-(:Document) }
  RETURN sentence, false AS mentions
}
WITH entity, sentence, max(mentions) AS mentions
CALL (sentence) {
  MATCH (sentence)<-[:HAS_SENTENCE]-(passage)<-[holds:HAS_PASSAGE]-(document)
  WHERE document.draft_of IS NULL
  RETURN passage, holds, document LIMIT 1
}
// include explore/parts/fact_date
// include explore/parts/filters
WITH * ORDER BY mentions DESC, sentence.source, sentence.line, sentence.kg_key LIMIT $limit
RETURN entity.name AS entity, sentence.source AS source, sentence.page AS page,
       sentence.line AS line, sentence.text AS sentence,
       // include explore/parts/tuples
       , entity.type AS type, date, date_from
ORDER BY entity, source, line
