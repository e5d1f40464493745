// Level 0. The shortlist competes with the passages of the entities that the question names.
WITH *, COLLECT {
  UNWIND $names AS name
  CALL (name) {
    MATCH (entity:Entity {kg_key: name.key}) RETURN entity
    UNION
    MATCH (:Name {kg_key: name.joined})-[:MEANS]->(entity) RETURN entity
  }
  WITH name, entity, reduce(total = 0.0, n IN name.words | total + idf[n]) AS rarity
  RETURN name {
    .start, .end, entity: entity, weight: rarity / (rarity + 5),
    links: COUNT { (entity)<-[:MENTIONS|DESCRIBES]-() }, topics: COUNT { (entity)<-[:DESCRIBES]-() }
  }
} AS names
CALL (usual_length, idf, best, names) {
  CALL (names) {
    UNWIND $shortlist[..3 * $first] AS key
    MATCH (passage:Passage {kg_key: key})
    RETURN passage, 0.0 AS topic, 0.0 AS name
    UNION ALL
    UNWIND names AS asked
    WITH asked, asked.entity AS entity, NOT any(longer IN names WHERE longer.topics > 0
      AND longer.start <= asked.start AND longer.end >= asked.end
      AND longer.end - longer.start > asked.end - asked.start) AS whole
    // include reason/parts/holders
    WITH * WHERE edge:DESCRIBES OR asked.links <= $few
    MATCH (passage:Passage {kg_key: edge.passage})
    RETURN passage, asked.weight * edge.score / asked.links AS name,
           CASE WHEN edge:DESCRIBES AND whole THEN asked.weight * edge.score / asked.topics ELSE 0.0
           END AS topic
  }
  WITH passage, max(topic) AS topic, max(name) AS name
  // include reason/parts/passage_fit
  WITH passage, counts, prior {.*, words: words, meaning: cosine, topic: topic, name: name} AS scores
  WITH *, exp(reduce(total = 0.0, n IN keys(scores) |
    total + coalesce($start[n], $prior[n]) * scores[n])) AS weight
  ORDER BY weight DESC, passage.kg_key LIMIT $first
  WITH sum(weight) AS total, collect({
    passage: passage, weight: weight, scores: scores, left: [count IN counts | count = 0]
  }) AS starts
  RETURN [start IN starts | {
    level: 0, onward: 1.0, wording: start.passage.wording,
    probability: start.weight / total, left: start.left, passages: [start.passage],
    steps: [start {.scores, passage: start.passage.kg_key}]
  }] AS paths
}
WITH usual_length, idf, best, direct, names, paths, 0 AS level, [n IN names | n.entity] AS asked
