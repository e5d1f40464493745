// The graphs that hold text which only these drafts have. An excerpt holds its passage's headings.
// Imported graphs are the user's own copies, and stay.
UNWIND $drafts AS key
MATCH (draft:Draft {kg_key: key})
CALL (draft) {
  MATCH (draft)-[:CONTAINS]->(sentence)<-[:SUPPORTED_BY]-(citer)
  WHERE NOT EXISTS { (sentence)<-[:CONTAINS]-(:Document) }
  RETURN citer
  UNION
  MATCH (draft)-[:HAS_PASSAGE]->(passage) WHERE NOT EXISTS { (passage)<-[:HAS_PASSAGE]-(:Document) }
  MATCH (passage)-[:HAS_SENTENCE]->()<-[:SUPPORTED_BY]-(citer:Excerpt)
  RETURN citer
}
MATCH (citer)<-[:TESTS|READS]-(graph) WHERE graph.kg_key IS NOT NULL AND graph.imported IS NULL
RETURN DISTINCT graph.kg_key AS key, graph.built_at AS built_at
