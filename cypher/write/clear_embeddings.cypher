// Makes room for this model's vectors in the graphs $lacking its mark; $only drops other models'.
UNWIND $keys AS key
MATCH (graph:Graph {kg_key: key})
SET graph.embedded_by = [model IN graph.embedded_by WHERE model = $model OR NOT $only],
    graph.scoring_only = [model IN graph.scoring_only WHERE model = $model OR NOT $only]
WITH key, graph
MATCH (graph)-[:TESTS]->()-[edge:EMBEDS]->()
WHERE CASE edge.model WHEN $model THEN key IN $lacking ELSE $only END
DELETE edge
