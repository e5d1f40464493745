// The same for passages, whose sentences are linked already.
UNWIND $rows AS row
MATCH (holder:Document|Draft {kg_key: row.holder}) WHERE holder.edition = row.edition
MERGE (passage:Passage {kg_key: row.key})
ON CREATE SET passage += row.properties
ON MATCH SET passage.wording = row.properties.wording
WITH holder, passage, row WHERE NOT holder IN [(passage)<-[:HAS_PASSAGE]-(other) | other]
CREATE (holder)-[:HAS_PASSAGE {position: row.position}]->(passage)
FOREACH (_ IN CASE WHEN coalesce(passage.page, 0) <> coalesce(row.properties.page, 0) THEN [1] END |
  CREATE (holder)-[:UPDATES {page: row.properties.page}]->(passage)
)
WITH passage, row WHERE NOT EXISTS { (passage)-[:HAS_SENTENCE]->() }
UNWIND range(0, size(row.sentences) - 1) AS position
MATCH (sentence:Sentence {kg_key: row.sentences[position]})
CREATE (passage)-[:HAS_SENTENCE {position: position}]->(sentence)
