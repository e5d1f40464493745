// Deletes these askings. Returns the graphs that were theirs and are nobody else's.
CALL () {
  UNWIND $rows AS row
  MATCH (asking:Asking {kg_key: row.asking})
  DETACH DELETE asking
}
UNWIND $rows AS row
MATCH (:Question|Graph {kg_key: row.subject})-[:HAS_GRAPH*0..1]->(graph:Graph)
WHERE coalesce(graph.corpus, row.corpus) = row.corpus AND NOT EXISTS {
  MATCH (other:Asking {subject: row.subject})
  WHERE other.corpus = coalesce(graph.corpus, other.corpus)
}
RETURN DISTINCT graph.kg_key AS key
