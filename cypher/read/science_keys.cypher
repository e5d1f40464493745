MATCH (graph:Graph {kind: 'science'}) WHERE graph.kg_key IS NOT NULL AND graph.withdrawn IS NULL
RETURN graph.kg_key AS key, coalesce(graph.embedded_by, []) AS embedded_by,
       graph.scoring_only AS scoring_only
ORDER BY key
