// A question's graph, as paths for Browser to draw.
// $id: text  A question's id, or a graph's key.
// $supports: integer = 3  For science, the sentences shown for each hypothesis.
CALL () {
  MATCH (:Question {id: $id})-[:HAS_GRAPH]->(graph) RETURN graph
  UNION
  MATCH (graph:Graph {kg_key: $id}) RETURN graph
}
WITH graph WHERE graph.withdrawn IS NULL
CALL (graph) {
  MATCH (graph)-[:ABOUT]->(context)
  MATCH path = (context)-[:{{inferences}}|SCORES*1..]->(:Inference|Answer)
  RETURN path
  UNION
  MATCH (graph)-[:TESTS]->(hypothesis)
  MATCH path = (:Answer)<-[:CLAIMS]-(hypothesis)-[:STATES]->()-->(:Term)
  RETURN path
  UNION
  MATCH (graph)-[:TESTS]->(hypothesis:Hypothesis)
  MATCH path = (hypothesis)-[support:SUPPORTED_BY]->(sentence)
               -[:STATES|SUBJ|OBJ|TIME|LOC*0..2]->()
  WHERE support.rank <= $supports AND sentence.removed_from IS NULL
    AND all(node IN nodes(path) WHERE NOT node:Predicate OR node.extractor = graph.extractor)
  RETURN path
  UNION
  MATCH path = (graph)-[:TESTS]->(reading:Reading)-[:SUPPORTED_BY]->(sentence)-[:MENTIONS*0..1]->()
  WHERE sentence.removed_from IS NULL AND reading.marginal IS NOT NULL
  RETURN path
}
RETURN path
