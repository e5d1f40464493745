UNWIND $keys AS key
MATCH (graph:Graph {kg_key: key})
WITH graph, [model IN coalesce(graph.scoring_only, []) WHERE model <> $model]
            + CASE WHEN $scoring THEN [$model] ELSE [] END AS sparse
SET graph.embedded_by = [model IN coalesce(graph.embedded_by, []) WHERE model <> $model] + $model,
    graph.scoring_only = CASE WHEN size(sparse) > 0 THEN sparse END
