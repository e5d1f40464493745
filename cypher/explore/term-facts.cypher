// All that the corpus says about a term, with sources.
// $term: term
// $corpus: text = default
// $limit: integer = 100
MATCH (:Term {text: $term})<-[role:SUBJ|OBJ|TIME|LOC]-(predicate)
      <-[states:STATES]-(sentence:Sentence {corpus: $corpus})
RETURN type(role) AS role, predicate.tuple AS tuple, sentence.source AS source,
       sentence.line AS line, sentence.text AS sentence, states.confidence AS confidence
ORDER BY confidence DESC, source, line LIMIT $limit
