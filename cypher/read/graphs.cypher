// Those of these graphs that are stored, each with its question's gold label.
UNWIND $keys AS key
MATCH (graph:Graph {kg_key: key})
RETURN key, graph {.*} AS graph, head([(question)-[:HAS_GRAPH]->(graph) | question.gold]) AS gold
