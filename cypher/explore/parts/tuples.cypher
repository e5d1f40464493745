COLLECT {
  MATCH (sentence)-[:STATES]->(predicate) WHERE predicate.extractor = last(sentence.extracted_by)
  RETURN predicate.tuple ORDER BY predicate.tuple
} AS tuples
