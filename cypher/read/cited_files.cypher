// These graphs, each with its question and the path and name of each file that it cites.
UNWIND $keys AS key
MATCH (graph:Graph {kg_key: key})
RETURN key, graph {.*} AS graph, [(graph)<-[:HAS_GRAPH]-(q) | q.kg_key][0] AS question, COLLECT {
  MATCH (graph)-[:TESTS|READS]->()-[:SUPPORTED_BY]->(sentence)
  OPTIONAL MATCH (sentence)<-[:CONTAINS]-(holder)
  RETURN DISTINCT [coalesce(holder.path, sentence.removed_from), sentence.source]
} AS files
