// The keys of some graphs, in the catalog's order.
MATCH (graph:Graph) WHERE graph.kg_key IS NOT NULL
OPTIONAL MATCH (question:Question)-[:HAS_GRAPH]->(graph)
RETURN graph.kg_key AS key ORDER BY graph.built_at DESC, question.id, key SKIP $start LIMIT $end - $start
