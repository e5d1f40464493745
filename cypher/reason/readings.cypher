// The answers to open questions: a row for each, and one for "none of them". `best` marks the winner.
// A reading is one path to an answer, and its level is the number of its further passages.
UNWIND $graphs AS graph
MATCH (built:Graph {kg_key: graph})
CALL (built) {
  MATCH (built)-[:TESTS]->(reading) WHERE reading[$method] IS NOT NULL
  WITH reading, $ways[reading.way] AS way
  WITH reading, way.bias + way.margin * coalesce(reading.margin, 0)
       + way.stranger * coalesce(reading.stranger, 0) + way.share * log(reading[$method] + 0.001)
       + reduce(total = 0.0, name IN keys($weights) |
           total + $weights[name] * coalesce(reading[name], 0)) AS score
  WITH reading, score, exp(score) * coalesce($beta[reading.level], $beta[-1]) AS weight
  ORDER BY weight DESC, reading.kg_key
  // Spellings of one answer pool their paths; with `max`, only the best path counts.
  WITH reading.form AS form, collect({reading: reading, score: score, weight: weight}) AS paths
  WITH CASE WHEN $method = 'max' THEN paths[..1] ELSE paths END AS paths
  WITH paths, reduce(total = 0.0, path IN paths | total + path.weight) AS weight
  ORDER BY weight DESC, paths[0].reading.kg_key
  // The 1 is the weight of "none of these".
  RETURN collect({paths: paths, weight: weight}) AS answers, 1.0 + sum(weight) AS total
}
WITH *, coalesce($thresholds[answers[0].paths[0].reading.level], $thresholds[-1]) AS needed
WITH *, coalesce(answers[0].weight / total >= needed, false) AS found
CALL (answers, total, needed, found) {
  UNWIND range(0, size(answers) - 1) AS place
  UNWIND answers[place].paths AS path
  WITH place, path.reading AS reading, path.score AS score, path.weight / total AS share
  WITH *, COLLECT {
    MATCH (reading)-[hop:SUPPORTED_BY]->(s)
    RETURN s {.source, .line, .page, link: hop.link, heading: hop.heading, excerpt: hop.excerpt,
              key: s.kg_key, quote: coalesce(s.original, s.text)} AS cited ORDER BY hop.rank
  } AS cited
  WITH place, reading.level AS level, sum(share) AS share, collect({
    score: score, share: share, way: reading.way, cited: cited,
    claim: reading {.outcome, .items, .working},
    scores: reading {
      .margin, .strength, .lead, .sure, .short, .bridge, .uncovered, .far, .stranger, .unknown,
      .foreign, .echo, .misfit, .early, .lone, .cell, .relevance, .quoted, .central, .denies,
      .silent, .unsaid, .numbered, .listed, .partial, .twofold, .uncompared, .stale,
      share: reading[$method]
    },
    steps: reduce(steps = [], hop IN cited | steps
      + [link IN [hop.link] WHERE link <> '' | {relation: 'link', text: link}]
      + hop {relation: 'sentence', text: hop.quote, .source, .line, .page}
    )
  }) AS paths ORDER BY level
  WITH place, sum(share) AS probability,
       collect({level: level, share: share, scorers: {reader: share}, paths: paths}) AS levels
  RETURN toString(place + 1) AS label, answers[place].paths[0].reading.text AS text,
         probability AS score, probability, found AND place = 0 AS best, levels ORDER BY place
  UNION ALL
  RETURN 'none' AS label, 'No sure answer' AS text, needed AS score, 1 / total AS probability,
         NOT found AS best, [{level: 0, share: needed, scorers: {threshold: needed}, paths: [{
           score: 0.0, share: needed, scores: {}, cited: [],
           steps: [{relation: 'threshold', text: 'The probability that an answer needs.'}]
         }]}] AS levels
}
RETURN graph, label, text, score, probability, best, false AS negated, levels
