// From the best passages, a step along the documents' structure: to the passages on either side
// in the same section or its neighbours, along the author's links, and to a newer version's.
// include reason/parts/shortlist
UNWIND $anchors AS anchor
MATCH (here:Passage {kg_key: anchor.key})<-[place:HAS_PASSAGE]-(own:Document)
CALL (anchor, here, place, own) {
  MATCH (here)<-[:HOLDS]-(section)
  MATCH (section)-[:HAS_SECTION*0..2]-(:Section)-[:HOLDS]->(passage)<-[next:HAS_PASSAGE]-(own)
  WHERE passage <> here AND abs(next.position - place.position) <= $reach
  RETURN passage, 'section' AS via, 1.0 / abs(next.position - place.position) AS nearness
  UNION
  MATCH (here)-[:LINKS_TO]->(target)
  MATCH (target)-[:HAS_SECTION*0..1]->()-[:HOLDS|HAS_PASSAGE]->(passage)
  WITH DISTINCT passage ORDER BY vector.similarity.cosine(passage.vector, $vector) DESC, passage.kg_key
  RETURN passage, 'link' AS via, 1.0 AS nearness LIMIT $reach
  UNION
  MATCH (own)<-[:SUPERSEDES*]-(newer:Document) WHERE $standing[own.kg_key][1] > 0
  MATCH (newer)-[:HAS_PASSAGE]->(passage) WHERE coalesce($standing[newer.kg_key][1], 0) = 0
  WITH passage, 2 * vector.similarity.cosine(passage.vector, here.vector) - 1 AS likeness
  WHERE likeness > 0.6
  WITH passage ORDER BY likeness DESC, passage.kg_key
  RETURN passage, 'version' AS via, 1.0 AS nearness LIMIT 1
  UNION
  UNWIND anchor.leads_to AS key
  MATCH (passage:Passage {kg_key: key})
  WHERE EXISTS { (passage)<-[:HAS_PASSAGE]-()<-[:HAS_DOCUMENT]-({kg_key: $corpus}) }
  RETURN passage, 'given' AS via, 1.0 AS nearness
}
WITH * WHERE via IN $edges
WITH usual_length, best, idf, passage, collect([replace(via, 'given', 'link'), anchor.share * nearness]) AS ways
// include reason/parts/passage_fit
WITH *, [kind IN ['section', 'link', 'version'] |
  reduce(total = 0.0, way IN ways | total + CASE way[0] WHEN kind THEN way[1] ELSE 0 END)
] AS led
RETURN passage.kg_key AS key, passage.wording AS wording, prior {
  .*, words: words, meaning: cosine, section: led[0], link: led[1], version: led[2]
} AS scores
ORDER BY (led[0] + led[1] + 9 * led[2]) * exp($direct.words * words + $direct.meaning * cosine) DESC, key
