// For each of these passages, the most alike in the version that its document supersedes.
UNWIND $keys AS key
MATCH (here:Passage {kg_key: key})<-[:HAS_PASSAGE]-(:Document)-[:SUPERSEDES]->(older:Document)
CALL (here, older) {
  MATCH (older)-[:HAS_PASSAGE]->(passage) WHERE passage.vector IS NOT NULL
  RETURN passage ORDER BY vector.similarity.cosine(passage.vector, here.vector) DESC, passage.kg_key
  LIMIT 1
}
WITH * WHERE coalesce(passage.wording <> here.wording, true)
RETURN key, passage.kg_key AS older
