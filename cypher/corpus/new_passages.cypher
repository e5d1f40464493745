// The quick way, for passages of which nothing is stored yet. A row is a list, to send less.
UNWIND $parts AS part
MATCH (holder:Document|Draft {kg_key: part.holder}) WHERE holder.edition = part.edition
UNWIND part.passages AS row
CREATE (holder)-[:HAS_PASSAGE {position: row[1]}]->(passage:Passage {
  kg_key: row[0], corpus: $corpus, title: row[2], heading: row[3], page: row[4], record: row[5],
  wording: row[7]
})
SET passage += row[8]
WITH part.source AS source, holder, passage, row[6] AS sentences
UNWIND sentences AS row
CREATE (holder)-[:CONTAINS]->(sentence:Sentence {
  kg_key: row[1], corpus: $corpus, source: source, text: row[2], line: row[3], page: row[4],
  before: row[5], original: row[6], form: row[7], search_{{index}}: row[8]
})<-[:HAS_SENTENCE {position: row[0]}]-(passage)
WITH sentence, row WHERE row[9] IS NOT NULL
SET sentence += row[9]
