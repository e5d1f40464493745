// Scores the choices of each graph in $graphs: a row for each choice, and `best` marks the winner.
//   kg2          sigmoid(max cosine between a hypothesis's predicates and its supports' - 0.5)
//   no-supports  the same against the blank vector, which also stands in when there is no support
//   ir           the BM25 score of the best support
UNWIND $graphs AS graph
CALL (graph) {
  MATCH (built:Graph {kg_key: graph})-[:TESTS]->(hypothesis)-[:CLAIMS]->(answer)
  WITH built, hypothesis, answer,
       [(hypothesis)-[edge:EMBEDS {model: $model, side: 'hypothesis'}]->(:Predicate) | edge.vector]
         AS claims,
       {relation: 'hypothesis', text: hypothesis.text} AS start
  CALL (hypothesis, claims, start) {
    MATCH (hypothesis)-[edge:EMBEDS {model: $model, side: 'support'}]->(predicate:Predicate)
          <-[:STATES]-(sentence:Sentence)
    WHERE $method = 'kg2'
    UNWIND claims AS claim
    // Neo4j's function gives (1 + cosine) / 2.
    WITH predicate, sentence, max(2 * vector.similarity.cosine(claim, edge.vector) - 1) AS cosine
    ORDER BY cosine DESC, predicate.kg_key
    RETURN collect({score: 1 / (1 + exp(0.5 - cosine)), scores: {kg2: cosine}, steps: [
      start,
      {relation: 'tuple', text: predicate.tuple},
      sentence {relation: 'sentence', .text, .source, .line}
    ]}) AS matched
  }
  CALL (hypothesis, claims, start) {
    MATCH (hypothesis)-[edge:EMBEDS {model: $model, side: 'blank'}]->()
    UNWIND claims AS claim
    WITH max(2 * vector.similarity.cosine(claim, edge.vector) - 1) AS cosine
    RETURN [{score: 1 / (1 + exp(0.5 - cosine)), scores: {kg2: cosine}, steps: [start]}] AS blank
  }
  CALL (hypothesis, start) {
    MATCH (hypothesis)-[support:SUPPORTED_BY]->(sentence)
    WHERE $method = 'ir'
    WITH support, sentence ORDER BY support.rank
    RETURN collect({score: support.score, scores: {bm25: support.score}, steps: [
      start, sentence {relation: 'sentence', .text, .source, .line}
    ]}) AS retrieved
  }
  WITH built, answer, CASE
    WHEN size(matched + retrieved) > 0 THEN matched + retrieved
    WHEN $method = 'ir' THEN [{score: 0.0, scores: {bm25: 0.0}, steps: [start]}]
    ELSE blank
  END AS paths
  // With NOT or EXCEPT the hypotheses are stated positively, and the least supported one wins.
  WITH answer, paths, CASE
    WHEN NOT built.negated THEN paths[0].score
    WHEN $method = 'ir' THEN 0.0 - paths[0].score
    ELSE 1 - paths[0].score
  END AS score
  ORDER BY answer.position
  RETURN max(score) AS top, collect(answer {.label, .text, score: score, levels: [{
    level: 0,
    share: score,
    paths: [place IN range(0, size(paths[..$paths]) - 1) | {
      score: paths[place].score, scores: paths[place].scores, steps: paths[place].steps,
      share: CASE place WHEN 0 THEN score ELSE 0.0 END
    }]
  }]}) AS choices
}
UNWIND choices AS choice
RETURN graph, choice.label AS label, choice.text AS text, choice.score AS score,
       choice.score >= top - 1e-9 AS best, choice.levels AS levels
