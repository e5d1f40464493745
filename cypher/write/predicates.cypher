// A row is a tuple: its owner (a Sentence or a Hypothesis), its properties and its arguments.
UNWIND $rows AS row
OPTIONAL MATCH (sentence:Sentence {kg_key: row.owner})
OPTIONAL MATCH (hypothesis:Hypothesis {kg_key: row.owner})
WITH row, coalesce(sentence, hypothesis) AS owner
CREATE (owner)-[:STATES {confidence: row.confidence}]->(predicate:Predicate {
  kg_key: row.key, text: row.text, tuple: row.tuple, extractor: $extractor
})
WITH row, predicate
UNWIND range(0, size(row.arguments) - 1) AS position
WITH predicate, position, row.arguments[position] AS argument
MATCH (term:Term {kg_key: argument[2]})
CREATE (predicate)-[:$(argument[0]) {text: argument[1], position: position}]->(term)
