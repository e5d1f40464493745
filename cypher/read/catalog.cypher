// The stored graphs, newest first, of these question ids and graph keys.
CALL () {
  UNWIND $ids AS id
  MATCH (:Question {id: id})-[:HAS_GRAPH]->(graph) WHERE graph.kg_key IS NOT NULL RETURN graph
  UNION
  UNWIND $ids AS id
  MATCH (graph:Graph {kg_key: id}) RETURN graph
}
OPTIONAL MATCH (question:Question)-[:HAS_GRAPH]->(graph)
WITH question, graph ORDER BY graph.built_at DESC, question.id, graph.kg_key
RETURN coalesce(question.id, graph.kg_key) AS id, graph.kind AS kind, graph.model AS model,
       graph.settings AS settings, graph.kg_key AS graph, question.gold AS gold,
       coalesce(question.context, [(graph)-[:ABOUT]->(c) WHERE question IS NULL | c.text][0]) AS context,
       question.text AS question, graph.embedded_by AS embedded_by, graph.corpus AS corpus,
       graph.corpus_version AS version, graph.withdrawn IS NOT NULL AS withdrawn
