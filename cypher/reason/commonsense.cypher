// Scores the choices of each graph in $graphs: a row for each choice, and `best` marks the winner.
// Equation numbers are those of Bosselut and Choi (2019).
UNWIND $graphs AS graph
CALL (graph) {
  MATCH (built:Graph {kg_key: graph})-[:ABOUT]->(context:Context)
  MATCH (context)
        -[hops:X_INTENT|X_NEED|X_ATTR|X_EFFECT|X_REACT|X_WANT|O_EFFECT|O_REACT|O_WANT*0..]->
        (node)-[edge:SCORES]->(answer:Answer)
  WHERE $method <> 'direct' OR size(hops) = 0
  WITH answer, node, hops, edge, size(hops) AS level,
       reduce(total = 0.0, hop IN hops | total + hop.score) AS generation,  // Eq. 5
       edge.logp - $pmi * edge.prior AS fit,                                // Eqs. 1, 6 and 12
       CASE node.relation WHEN built.relation THEN $focus ELSE 1.0 END AS relevance,
       // A path that was not judged has the judge's score of the context.
       coalesce(edge.entailment, [(context)-[own:SCORES]->(answer) | own.entailment][0]) AS judged
  WITH *, $gamma_a * fit AS comet, $gamma_j * coalesce(judged, 0) AS judge
  WITH answer, level, {
    node: node.kg_key, relevance: relevance, comet: comet, judge: judge,
    score: $gamma_g * generation + comet + judge,
    scores: {generation: generation, comet: fit, judge: judged},
    steps: [hop IN hops | {relation: endNode(hop).relation, text: endNode(hop).text}]
  } AS path
  ORDER BY CASE $method WHEN 'mean' THEN path.relevance END DESC, path.score DESC, path.node

  // A level that pruning left empty has no row here, and so adds nothing to any choice.
  WITH answer, level, collect(path) AS paths, max(path.score) AS top
  WITH *, coalesce($beta[level], $beta[-1]) AS beta, [path IN paths | CASE $method
            WHEN 'mean' THEN path.relevance                                 // Eq. 7
            WHEN 'marginal' THEN path.relevance * exp(path.score - top)
            ELSE toFloat(toInteger(path.node = paths[0].node))              // Eq. 8
          END] AS weights
  WITH *, reduce(total = 0.0, weight IN weights | total + weight) AS mass
  UNWIND range(0, size(paths) - 1) AS place
  WITH answer, level, paths[place] AS path, beta * weights[place] / mass AS part,
       CASE $method WHEN 'marginal' THEN top + log(mass) ELSE paths[place].score END AS value
  WITH answer, level, sum(part * value) AS share,
       sum(part * path.comet) AS comet, sum(part * path.judge) AS judge,
       collect(path {.score, .scores, .steps, share: part * value})[..$paths] AS paths
  ORDER BY level
  WITH answer, sum(share) AS score, collect({                               // Eq. 9
    level: level, share: share, paths: paths,
    scorers: {generation: share - comet - judge, comet: comet, judge: judge}
  }) AS levels
  ORDER BY answer.position
  RETURN collect(answer {.label, .text, score: score, levels: levels}) AS choices, max(score) AS top
}
WITH *, reduce(total = 0.0, c IN choices | total + exp($sharpness * (c.score - top))) AS mass
UNWIND choices AS choice
RETURN graph, choice.label AS label, choice.text AS text, choice.score AS score,
       exp($sharpness * (choice.score - top)) / mass AS probability,
       choice.score >= top - 1e-9 AS best, choice.levels AS levels
