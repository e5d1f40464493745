// A path's score is the weighted sum of its scores, and a level's share is β times its paths' scores.
UNWIND weighed AS path
WITH answer, sign, verdict, path, sign * coalesce($beta[path.level], $beta[-1]) AS beta, {
  {{name}}: ${{weight}} * coalesce(path.scores.{{name}}, 0) * path.part,  // for each scorer
  kg2: $gamma_g * coalesce(path.scores.kg2, 0) * path.part,
  text: $gamma_t * coalesce(path.scores.text, 0),
  readings: $gamma_r * coalesce(path.scores.readings, 0),
  reader: $gamma_a * coalesce(path.scores.reader, 0)
} AS terms
WHERE any(name IN keys(path.scores) WHERE path.scores[name] IS NOT NULL)
WITH *, reduce(total = 0.0, name IN keys(terms) | total + terms[name]) AS score
WITH answer, sign, verdict, path.level AS level, sum(beta * score) AS share, {
  {{name}}: sum(beta * terms.{{name}}),  // for each scorer
  kg2: sum(beta * terms.kg2),
  text: sum(beta * terms.text),
  readings: sum(beta * terms.readings),
  reader: sum(beta * terms.reader)
} AS scorers, collect(path {.scores, .steps, .missing, score: score, share: beta * score}) AS paths
ORDER BY level
RETURN answer, sign, verdict, sum(share) AS score,
       collect({level: level, share: share, scorers: scorers, paths: paths}) AS levels
