// The sentences that support each choice of these graphs.
UNWIND $keys AS key
MATCH (graph:Graph {kg_key: key}) WHERE graph.withdrawn IS NULL
RETURN key, graph.corpus_revision AS revision, graph.walked AS walked, COLLECT {
  MATCH (graph)-[:TESTS]->(hypothesis)-[:CLAIMS]->(answer)
  RETURN [(hypothesis)-[:SUPPORTED_BY]->(sentence) | sentence.kg_key] ORDER BY answer.position
} AS sentences
