MERGE (question:Question {kg_key: $question.kg_key})
SET question = $question
CREATE (question)-[:HAS_GRAPH]->(graph:Graph)
SET graph = $graph, graph.built_at = timestamp()
WITH graph
CALL (graph) {
  UNWIND $excerpts AS row
  CREATE (graph)-[:READS]->(excerpt:Excerpt)
  SET excerpt = row.properties
  WITH row, excerpt
  UNWIND range(0, size(row.sentences) - 1) AS position
  MATCH (sentence:Sentence {kg_key: row.sentences[position][0]})
  CREATE (excerpt)-[edge:SUPPORTED_BY {position: position}]->(sentence)
  SET edge += row.sentences[position][1]
}
CALL (graph) {
  UNWIND $readings AS row
  CREATE (graph)-[:TESTS]->(reading:Reading)
  SET reading = row.properties
  WITH row, reading
  UNWIND row.hops AS hop
  MATCH (sentence:Sentence {kg_key: hop.sentence})
  CREATE (reading)-[edge:SUPPORTED_BY]->(sentence)
  SET edge = hop.properties
}
