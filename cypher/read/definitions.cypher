// The edges that define these forms in a corpus.
UNWIND $forms AS form
CALL (form) {
  MATCH ()-[edge:MENTIONS {defines: form}]->(entity) RETURN edge, entity
  UNION ALL
  MATCH ()-[edge:DESCRIBES {defines: form}]->(entity) RETURN edge, entity
  UNION ALL
  MATCH ()-[edge:REFERS_TO {defines: form}]->(entity) RETURN edge, entity
}
WITH edge, entity WHERE entity.corpus = $corpus AND entity.backend = $backend
RETURN entity.form AS form, properties(edge) AS properties, null AS sentence
