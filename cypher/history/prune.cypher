// Deletes the askings that will have no graph once these are deleted.
UNWIND $keys AS key
MATCH (graph:Graph {kg_key: key})
WITH graph, coalesce([(question:Question)-[:HAS_GRAPH]->(graph) | question.kg_key][0], key) AS subject
MATCH (asking:Asking {subject: subject})
WHERE asking.corpus = coalesce(graph.corpus, asking.corpus) AND NOT EXISTS {
  MATCH (graph)<-[:HAS_GRAPH]-()-[:HAS_GRAPH]->(other)
  WHERE NOT other.kg_key IN $keys AND asking.corpus = coalesce(other.corpus, asking.corpus)
}
WITH DISTINCT asking
DETACH DELETE asking
