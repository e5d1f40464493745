// Corpus tuples that mean much the same as a given one, by the vector index.
// $text: text  A predicate's key, or text from its tuple. Only embedded graphs' tuples are indexed.
// $corpus: text = default
// $limit: integer = 10
MATCH (given:Predicate)
WHERE given.kg_key IS NOT NULL AND given.vector IS NOT NULL
  AND (given.kg_key = $text OR toLower(given.tuple) CONTAINS toLower($text))
WITH given ORDER BY size(given.tuple), given.kg_key LIMIT 1
CALL db.index.vector.queryNodes('kgstore_predicates', 10 * $limit + 10, given.vector) YIELD node
MATCH (sentence:Sentence {corpus: $corpus})-[:STATES]->(node) WHERE node <> given
RETURN given.tuple AS given, node.tuple AS similar,
       2 * vector.similarity.cosine(given.vector, node.vector) - 1 AS cosine,
       sentence.source AS source, sentence.line AS line
ORDER BY cosine DESC LIMIT $limit
