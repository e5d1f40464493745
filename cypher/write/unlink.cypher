// Deletes the edges to entities of these passages and sentences, and returns what they held.
CALL () {
  UNWIND $passages AS key
  MATCH (:Passage {kg_key: key})-[:HAS_SENTENCE*0..1]->()-[edge:MENTIONS|DESCRIBES|REFERS_TO]->()
  // An unchanged sentence may belong to an edited passage as well.
  WHERE edge.passage = key
  RETURN edge
  UNION
  UNWIND $sentences AS key
  MATCH (:Sentence {kg_key: key})-[edge:MENTIONS|REFERS_TO]->()
  RETURN edge
}
WITH edge, endNode(edge) AS entity, properties(edge) AS properties,
     CASE WHEN NOT edge:DESCRIBES THEN startNode(edge).kg_key END AS sentence
DELETE edge
RETURN entity.corpus AS corpus, entity.backend AS backend, entity.form AS form, sentence, properties
