// The passages around a citation, a row for each sentence.
// $source: text  As the citation has it.
// $line: integer
// $corpus: text = default
MATCH (:Corpus {name: $corpus, backend: $backend})-[:HAS_DOCUMENT]->(:Document {source: $source})
      -[place:HAS_PASSAGE]->(passage)
WHERE EXISTS { (passage)-[:HAS_SENTENCE]->({line: $line}) }
MATCH (passage)-[order:HAS_SENTENCE]->(sentence)
RETURN place.position AS passage, passage.title AS title, passage.heading AS heading,
       sentence.page AS page, sentence.line AS line, sentence.form AS form,
       sentence.text AS sentence, coalesce(sentence.original, sentence.text) AS quote
ORDER BY passage, order.position
