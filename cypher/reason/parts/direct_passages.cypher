// With no graph: a softmax of words, meaning and what the question names, over the shortlist.
CALL (usual_length, idf, best) {
  UNWIND $shortlist[..$direct_passages] AS key
  MATCH (passage:Passage {kg_key: key})
  // include reason/parts/passage_fit
  WITH passage, prior {.*, words: words, meaning: cosine} AS scores,
       exp($direct.words * words + $direct.meaning * cosine + $prior.named * prior.named
           + $prior.dated * prior.dated) AS weight
  ORDER BY weight DESC, passage.kg_key
  WITH sum(weight) AS total, collect({
    key: passage.kg_key, wording: passage.wording, scores: scores, weight: weight
  }) AS found
  RETURN [each IN found | each {.key, .wording, .scores, score: each.weight / total}] AS direct
}
