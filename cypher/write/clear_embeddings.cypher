// Makes room for this model's vectors, and with $only, drops those of other models too.
UNWIND $keys AS key
MATCH (graph:Graph {kg_key: key})
SET graph.embedded_by =
  [model IN coalesce(graph.embedded_by, []) WHERE model <> $model AND NOT $only] + $model
WITH graph
MATCH (graph)-[:TESTS]->()-[edge:EMBEDS]->()
WHERE $only OR edge.model = $model
DELETE edge
