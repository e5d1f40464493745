// Each path's share of them all, and each passage's.
WITH *, reduce(total = 0.0, path IN paths | total + $beta[path.level] * path.probability) AS total
WITH direct, names, [path IN paths WHERE path.level = 0 |
  {key: path.steps[0].passage, wording: path.wording, scores: path.steps[0].scores}
] AS starts, COLLECT {
  UNWIND paths AS path
  WITH path, $beta[path.level] * path.probability / total AS share
  RETURN path {.steps, share: share, onward: $beta[path.level] * path.onward / $beta[0]} AS found
  ORDER BY share DESC, [step IN path.steps | step.passage]
} AS paths
// A passage's marginal is the probability that the path goes through it.
CALL (paths) {
  UNWIND paths AS path
  UNWIND path.steps AS step
  WITH step.passage AS key, sum(path.share) AS marginal, max(path.share) AS max
  ORDER BY marginal DESC, key
  RETURN collect({key: key, marginal: marginal, max: max}) AS walked
}
RETURN direct, paths[..$paths] AS paths, [name IN names | [name.start, name.end]] AS names,
       walked, starts
