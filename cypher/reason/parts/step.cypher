// A further level: from the likeliest paths, through an entity, to another passage that holds it.
CALL (usual_length, idf, best, asked, paths, level) {
  UNWIND [path IN paths WHERE path.level = level AND level + 1 < size($beta)] AS path
  WITH path ORDER BY path.probability DESC, [step IN path.steps | step.passage] LIMIT $beam
  CALL (usual_length, idf, best, asked, path) {
    WITH last(path.passages) AS here
    MATCH (here)-[:HAS_SENTENCE*0..1]->(owner)-[link:MENTIONS|DESCRIBES]->(entity)
    WITH owner, link, entity, COUNT { (entity)<-[:MENTIONS|DESCRIBES]-() } AS links
    WHERE links > 1
    // A tuple speaks for the step if the entity is its argument, and the question has its predicate.
    WITH *, ' ' + toLower(coalesce(owner.text, '')) AS text, COLLECT {
      WITH owner, link WHERE link.term IS NOT NULL
      MATCH (owner)-[:STATES]->(predicate)
      WHERE predicate.extractor = $extractor
        AND any(root IN $roots WHERE ' ' + toLower(predicate.text) CONTAINS root)
        AND link.term IN [(predicate)-->(term) | term.kg_key]
      RETURN predicate.tuple ORDER BY predicate.tuple
    } AS tuples
    WITH entity, owner, tuples, {
      spread: log(links), asked: toFloat(toInteger(entity IN asked)),
      mention: CASE WHEN link:MENTIONS THEN link.score ELSE 0.0 END,
      sentence: log(1 + size([root IN $roots WHERE text CONTAINS root])),
      tuple: toFloat(sign(size(tuples)))
    } AS scores, links
    WITH *, reduce(total = 0.0, n IN keys(scores) | total + $step[n] * scores[n]) AS leaving
    // Lists compare by their first items, so this picks the best sentence for each entity.
    WITH entity, links, max([leaving, owner.kg_key, {
      leaving: leaving, scores: scores, tuple: tuples[0], entity: entity,
      sentence: CASE WHEN owner:Sentence THEN owner.kg_key END
    }])[2] AS exit
    // include reason/parts/holders
    WITH * WHERE links <= $few OR edge:DESCRIBES OR edge.passage IN $shortlist
    WITH edge.passage AS key, exit, CASE WHEN edge:DESCRIBES THEN edge.score ELSE 0.0 END AS topic
    WITH key, max([exit.leaving + $step.topic * topic, exit.entity.form, topic, exit]) AS way
    ORDER BY way[0] DESC, key LIMIT $branches
    WITH key, way[0] AS linking, way[2] AS topic, way[3] AS exit
    MATCH (passage:Passage {kg_key: key})
    WHERE NOT passage IN path.passages
    // include reason/parts/passage_fit
    // A path does not go back to a superseded version.
    WITH * WHERE prior.stale <= path.steps[0].scores.stale
    WITH passage, linking, topic, exit, words, cosine,
         [n IN range(0, size(counts) - 1) | path.left[n] AND counts[n] = 0] AS left,
         reduce(total = 0.0, n IN range(0, size(counts) - 1) |
           total + CASE WHEN path.left[n] THEN bm25[n] ELSE 0 END) AS rest
    WITH *, exit.scores AS scores,
         exp(linking + $step.rest * rest + $step.words * words + $step.meaning * cosine) AS weight
    ORDER BY weight DESC, passage.kg_key LIMIT $kept
    // What the steps leave of a path's probability is that of stopping here.
    WITH exp($step.stop) + sum(weight) AS total, collect({
      weight: weight, left: left, passage: passage, step: exit {
        .sentence, .tuple, entity: exit.entity.name, passage: passage.kg_key,
        scores: scores {.*, topic: topic, rest: rest, words: words, meaning: cosine}
      }
    }) AS ways
    UNWIND ways AS way
    RETURN {
      level: path.level + 1, probability: path.probability * way.weight / total, left: way.left,
      onward: path.onward * way.weight / total,
      passages: path.passages + [way.passage], steps: path.steps + [way.step]
    } AS longer
  }
  RETURN collect(longer) AS further
}
WITH usual_length, idf, best, direct, names, asked, paths + further AS paths, level + 1 AS level
