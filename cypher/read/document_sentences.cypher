MATCH (:Document {kg_key: $document})-[:CONTAINS]->(sentence)
RETURN sentence.kg_key AS key, sentence.text AS text, sentence.source AS source, sentence.line AS line
