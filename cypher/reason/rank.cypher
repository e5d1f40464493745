// The passages' shares once the reranker has read them. Of identical passages, only the best counts.
// $routes are the walk's paths through entities. Each is as likely as its start is now.
UNWIND [true, false] AS walked
CALL (walked) {
  UNWIND $passages AS passage
  WITH passage WHERE walked OR passage.direct
  WITH passage, reduce(total = 0.0, n IN keys(passage.scores) | total + passage.scores[n]
    * coalesce($own[n], CASE WHEN walked THEN $graph[n] END, 0)) AS score
  ORDER BY score DESC, passage.key
  WITH passage.wording AS wording, collect(passage.key) AS keys, max(score) AS score
  WITH collect({key: keys[0], score: score}) AS starts, max(score) AS top,
       reduce(copies = [], keys IN collect(keys) | copies + tail(keys)) AS copies
  WITH starts, top, copies,
       reduce(total = 0.0, start IN starts | total + exp(start.score - top)) AS total
  UNWIND starts AS start
  WITH copies, start.key AS key, exp(start.score - top) / total AS own
  UNWIND [{passages: [key], onward: 1.0}] + [route IN $routes
    WHERE walked AND route.passages[0] = key AND none(each IN route.passages WHERE each IN copies)
    | route {.passages, onward: $steps * route.onward}
  ] AS route
  WITH collect({route: route, own: own}) AS paths, sum(own * route.onward) AS total
  UNWIND paths AS path
  UNWIND path.route.passages AS key
  WITH key, path, total, path.own * path.route.onward / total AS share
  WITH key, sum(share) AS marginal, max(share) AS max, max(total) AS total,
       max(CASE WHEN size(path.route.passages) = 1 THEN path.own ELSE 0.0 END) AS own
  ORDER BY marginal DESC, key
  RETURN collect({key: key, marginal: marginal, max: max, own: own}) AS passages, max(total) AS total
}
RETURN walked, passages, total
