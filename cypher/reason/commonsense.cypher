// Scores the choices of each graph in $graphs: a row for each choice, and `best` marks the winner.
// Equation numbers are those of Bosselut and Choi (2019).
UNWIND $graphs AS graph
CALL (graph) {
  MATCH (:Graph {kg_key: graph})-[:ABOUT]->(context:Context)
  MATCH (context)
        -[hops:X_INTENT|X_NEED|X_ATTR|X_EFFECT|X_REACT|X_WANT|O_EFFECT|O_REACT|O_WANT*0..]->
        (node)-[edge:SCORES]->(answer:Answer)
  WHERE $method <> 'direct' OR size(hops) = 0
  WITH answer, node, hops, size(hops) AS level,
       reduce(total = 0.0, hop IN hops | total + hop.score) AS generation,  // Eq. 5
       edge.logp - $pmi * edge.prior AS fit                                 // Eqs. 1, 6 and 12
  WITH answer, level, {
    node: node.kg_key,
    score: CASE $method WHEN 'direct' THEN fit ELSE $gamma_g * generation + $gamma_a * fit END,
    scores: {generation: generation, comet: fit},
    steps: [hop IN hops | {relation: endNode(hop).relation, text: endNode(hop).text}]
  } AS path
  ORDER BY path.score DESC, path.node

  // A level that pruning left empty has no row here, and so adds nothing to any choice.
  WITH answer, level, collect(path) AS paths, max(path.score) AS top, avg(path.score) AS mean
  WITH *, reduce(total = 0.0, path IN paths | total + exp(path.score - top)) AS mass
  WITH *, CASE $method
            WHEN 'mean' THEN mean                                           // Eq. 7
            WHEN 'marginal' THEN top + log(mass)
            ELSE top                                                        // Eq. 8
          END * CASE $method WHEN 'direct' THEN 1 ELSE coalesce($beta[level], $beta[-1]) END AS share
  ORDER BY level
  WITH answer, sum(share) AS score, collect({                               // Eq. 9
    level: level,
    share: share,
    paths: [path IN paths[..$paths] | path {.score, .scores, .steps, share: CASE $method
      WHEN 'mean' THEN coalesce($beta[level], $beta[-1]) * path.score / size(paths)
      WHEN 'marginal' THEN share * exp(path.score - top) / mass
      ELSE CASE path.node WHEN paths[0].node THEN share ELSE 0.0 END
    END}]
  }) AS levels
  ORDER BY answer.position
  RETURN collect(answer {.label, .text, score: score, levels: levels}) AS choices, max(score) AS top
}
UNWIND choices AS choice
RETURN graph, choice.label AS label, choice.text AS text, choice.score AS score,
       choice.score >= top - 1e-9 AS best, choice.levels AS levels
