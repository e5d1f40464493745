// Each `graph` that is $person's, with its `question`, `subject`, `asking` and `corpus`: all, or
// those of an $id. A graph that nobody is known to have asked for is the owner's, whose name is ''.
CALL () {
  MATCH (:Question {id: $id})-[:HAS_GRAPH]->(graph:Graph) RETURN graph
  UNION
  MATCH (:Question|Graph {kg_key: $id})-[:HAS_GRAPH*0..1]->(graph:Graph) RETURN graph
  UNION
  WITH $id IS NULL AND $person = '' AS wanted WHERE wanted
  MATCH (graph:Graph) RETURN graph
  UNION
  WITH $id IS NULL AND $person <> '' AS wanted WHERE wanted
  MATCH (asking:Asking {person: $person})
  MATCH (:Question|Graph {kg_key: asking.subject})-[:HAS_GRAPH*0..1]->(graph:Graph) RETURN graph
}
WITH graph, [(question:Question)-[:HAS_GRAPH]->(graph) | question][0] AS question
WHERE graph.kg_key IS NOT NULL
WITH graph, question, coalesce(question.kg_key, graph.kg_key) AS subject
OPTIONAL MATCH (asking:Asking {subject: subject})
WHERE asking.corpus = coalesce(graph.corpus, asking.corpus)
WITH graph, question, subject, asking, coalesce(asking.corpus, graph.corpus, '') AS corpus
WHERE coalesce(asking.person, '') = $person AND (corpus = '' OR corpus IN coalesce($corpora, [corpus]))
