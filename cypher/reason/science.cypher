// Scores the choices of each graph in $graphs: a row for each choice, and `best` marks the winner.
//   kg2          sigmoid(max cosine between a hypothesis's predicates and its supports' - 0.5)
//   no-supports  the same against the blank vector, which also stands in when there is no support
//   ir           the BM25 score of the best support
//   direct       a weighted sum of what needs no corpus: the reader, the cosine with the blank,
//                and the judge with no evidence
//   combined     that as level 0; and as level 1, KG²'s cosine and the judge's view of the evidence
UNWIND $graphs AS graph
CALL (graph) {
  MATCH (built:Graph {kg_key: graph})-[:TESTS]->(hypothesis)-[claim:CLAIMS]->(answer)
  WITH hypothesis, claim, answer,
       // With NOT or EXCEPT the hypotheses are stated positively, and the least supported one wins.
       CASE WHEN built.negated THEN -1 ELSE 1 END AS sign,
       [(hypothesis)-[edge:EMBEDS {model: $model, side: 'hypothesis'}]->(:Predicate) | edge.vector]
         AS vectors,
       {relation: 'hypothesis', text: hypothesis.text} AS start
  CALL (hypothesis, vectors, start) {
    MATCH (hypothesis)-[edge:EMBEDS {model: $model, side: 'support'}]->(predicate:Predicate)
          <-[:STATES]-(sentence:Sentence)
    WHERE $method IN ['kg2', 'combined']
    UNWIND vectors AS vector
    // Neo4j's function gives (1 + cosine) / 2.
    WITH predicate, sentence, max(2 * vector.similarity.cosine(vector, edge.vector) - 1) AS cosine
    ORDER BY cosine DESC, predicate.kg_key
    RETURN collect({score: 1 / (1 + exp(0.5 - cosine)), scores: {kg2: cosine}, steps: [
      start,
      {relation: 'tuple', text: predicate.tuple},
      sentence {relation: 'sentence', .text, .source, .line}
    ]}) AS matched
  }
  CALL (hypothesis, vectors, start) {
    MATCH (hypothesis)-[edge:EMBEDS {model: $model, side: 'blank'}]->()
    UNWIND vectors AS vector
    WITH max(2 * vector.similarity.cosine(vector, edge.vector) - 1) AS cosine
    RETURN [{score: 1 / (1 + exp(0.5 - cosine)), scores: {kg2: cosine}, steps: [start]}] AS blank
  }
  CALL (hypothesis, start) {
    MATCH (hypothesis)-[support:SUPPORTED_BY]->(sentence)
    WITH support, sentence {relation: 'sentence', .text, .source, .line} AS step
    ORDER BY CASE $method WHEN 'ir' THEN support.rank ELSE -support.similarity END, support.rank
    RETURN collect(CASE WHEN support.evidence THEN step END) AS evidence,
           collect(CASE $method WHEN 'ir' THEN
             {score: support.score, scores: {bm25: support.score}, steps: [start, step]}
           END) AS retrieved
  }
  WITH *, CASE
    WHEN size(matched + retrieved) > 0 THEN matched + retrieved
    WHEN $method = 'ir' THEN [{score: 0.0, scores: {bm25: 0.0}, steps: [start]}]
    ELSE blank
  END AS paths
  CALL (claim, sign, start, evidence, paths, blank) {
    // One scorer: its best path is the whole score.
    WITH paths WHERE $method IN ['kg2', 'no-supports', 'ir']
    WITH paths, sign * paths[0].score + toInteger(sign < 0 AND $method <> 'ir') AS share
    RETURN 0 AS level, share,
           CASE $method WHEN 'ir' THEN {bm25: share} ELSE {kg2: share} END AS scorers,
           [place IN range(0, size(paths[..$paths]) - 1) | {
             score: paths[place].score, scores: paths[place].scores, steps: paths[place].steps,
             share: CASE place WHEN 0 THEN share ELSE 0.0 END
           }] AS shown
    UNION ALL
    // Several: a scorer that the graph was built without is null, and adds nothing.
    WITH claim.tokens ^ $length * (claim.logp - $pmi * claim.prior) AS fit
    WHERE $method IN ['combined', 'direct']
    UNWIND [
      {level: 0, steps: [],
       scores: {reader: fit, kg2: blank[0].scores.kg2, judge: claim.plausibility}},
      {level: 1, steps: paths[0].steps, scores: paths[0].scores},
      {level: 1, steps: [start] + evidence, scores: {judge: claim.entailment}}
    ] AS path
    WITH path, path.level AS level, sign * coalesce($beta[path.level], $beta[-1]) AS beta,
         $gamma_g * coalesce(path.scores.kg2, 0) * [$blank, 1][path.level] AS kg2,
         $gamma_a * coalesce(path.scores.reader, 0) AS reader,
         $gamma_j * coalesce(path.scores.judge, 0) * [$blank, 1][path.level] AS judge
    WHERE (level = 0 OR $method = 'combined')
      AND any(name IN keys(path.scores) WHERE path.scores[name] IS NOT NULL)
    RETURN level, sum(beta * (kg2 + reader + judge)) AS share,
           {kg2: sum(beta * kg2), reader: sum(beta * reader), judge: sum(beta * judge)} AS scorers,
           collect(path {
             .scores, .steps, score: kg2 + reader + judge, share: beta * (kg2 + reader + judge)
           }) AS shown
  }
  WITH answer, level, share, scorers, shown ORDER BY level
  WITH answer, sum(share) AS score,
       collect({level: level, share: share, scorers: scorers, paths: shown}) AS levels
  ORDER BY answer.position
  RETURN collect(answer {.label, .text, score: score, levels: levels}) AS choices, max(score) AS top
}
WITH *, reduce(total = 0.0, c IN choices | total + exp($sharpness * (c.score - top))) AS mass
UNWIND choices AS choice
RETURN graph, choice.label AS label, choice.text AS text, choice.score AS score,
       exp($sharpness * (choice.score - top)) / mass AS probability,
       choice.score >= top - 1e-9 AS best, choice.levels AS levels
