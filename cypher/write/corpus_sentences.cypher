// MERGE, since a graph may have kept the sentence while its file was away.
MATCH (document:Document {kg_key: $document})
UNWIND $rows AS row
MERGE (sentence:Sentence {kg_key: row.kg_key})
SET sentence += row
WITH document, sentence WHERE NOT EXISTS { (sentence)<-[:CONTAINS]-() }
CREATE (document)-[:CONTAINS]->(sentence)
