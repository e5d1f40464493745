// Science graphs as KG² reads them. A support graph is the subgraph of that hypothesis's sentences.
UNWIND $keys AS key
MATCH (question:Question)-[:HAS_GRAPH]->(graph:Graph {kg_key: key}) WHERE graph.withdrawn IS NULL
CALL (graph) {
  MATCH (graph)-[:TESTS]->(hypothesis)-[:CLAIMS]->(answer)
  CALL (graph, hypothesis) {
    MATCH (hypothesis)-[support:SUPPORTED_BY*0..1]->(owner)  // the hypothesis itself comes first
    WITH owner, coalesce(support[0].rank, 0) AS rank, support[0].score AS score
    ORDER BY rank
    RETURN collect([owner.text, score, [
      (owner)-[:STATES]->(predicate WHERE predicate.extractor = graph.extractor) |
      [predicate.kg_key, predicate.text,
       [(predicate)-[role:SUBJ|OBJ|TIME|LOC]->(term) | [type(role), term.kg_key, term.text]]]
    ]]) AS owners
  }
  WITH hypothesis, answer, owners ORDER BY answer.position
  RETURN collect([hypothesis.kg_key, answer.text, owners]) AS hypotheses
}
RETURN key, trim(coalesce(question.context, '') + ' ' + question.text) AS stem,
       graph.negated AS negated, hypotheses
