// Graphs, and whether the sentences that each cites are in a corpus, were, or are not known to.
MATCH (graph:Graph) WHERE graph.kg_key > $after
WITH graph ORDER BY graph.kg_key LIMIT $limit
RETURN graph.kg_key AS key, graph {.*} AS graph, COLLECT {
  MATCH (graph)-[:TESTS|READS]->()-[:SUPPORTED_BY]->(sentence)
  RETURN DISTINCT CASE
    WHEN EXISTS { (sentence)<-[:CONTAINS]-(:Document) } THEN 'held'
    WHEN sentence.removed_from IS NOT NULL OR EXISTS { (sentence)<-[:CONTAINS]-() } THEN 'removed'
    ELSE 'unknown'
  END
} AS cited
ORDER BY key
