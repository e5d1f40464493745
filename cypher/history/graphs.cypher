// The keys of some of a person's graphs, in the catalog's order.
// include history/parts/own
WITH DISTINCT graph, question ORDER BY graph.built_at DESC, question.id, graph.kg_key
WITH collect(graph.kg_key) AS keys
RETURN keys[$start..$end] AS keys, size(keys) AS total
