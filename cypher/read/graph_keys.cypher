MATCH (graph:Graph) WHERE graph.kg_key IS NOT NULL
RETURN graph.kg_key AS key
