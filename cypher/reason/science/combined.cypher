// Level 0 is `direct`. Level 1 is the corpus: KG²'s best cosine, the judge's view of the evidence,
// and the readings that give the choice.
UNWIND $graphs AS graph
CALL (graph) {
  // include reason/parts/claims
  // include reason/parts/blank
  // include reason/parts/matches
  // include reason/parts/unsupported
  WITH *, COLLECT {
    MATCH (hypothesis)-[support:SUPPORTED_BY {evidence: true}]->(sentence)
    RETURN sentence {relation: 'sentence', .text, .source, .line, .page}
    ORDER BY support.similarity DESC, support.rank
  } AS evidence
  // The text outranks a guess: it counts for a choice that it plainly states, and against one that
  // it never mentions.
  WITH *, CASE
    WHEN claim.cell THEN 2.0
    WHEN NOT EXISTS { (hypothesis)-[:SUPPORTED_BY]->() } THEN -$absent
    WHEN claim.entailment > $plain THEN claim.entailment / $plain - 1
  END AS text
  WITH *, [(hypothesis)<-[:TESTS]-(built) | built.missing][0] AS missing, COLLECT {
    MATCH (hypothesis)-[support:SUPPORTED_BY WHERE support.hop IS NOT NULL]->(sentence)
    RETURN sentence {relation: 'sentence', .text, .source, .line, .page} ORDER BY support.hop
  } AS hops
  WITH *, claim.entailment + $gamma_r * coalesce(claim.backing, 0) AS verdict, [
    {level: 0, part: $blank, steps: [], scores: own},
    {level: 1, part: 1, steps: paths[0].steps, scores: paths[0].scores},
    {level: 1, part: 1, steps: [start] + evidence, missing: missing, scores: {
      {{name}}: claim.{{property}},  // for each scorer
      text: text
    }},
    {level: 1, part: 1, steps: [start] + hops, scores: {readings: claim.backing}}
  ] AS weighed
  // include reason/parts/weighted_sum
}
// include reason/parts/ranking
