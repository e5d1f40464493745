UNWIND $rows AS row
UNWIND row[1] AS meaning
MATCH (name:Name {kg_key: row[0]}), (entity:Entity {kg_key: meaning[0]})
CREATE (name)-[:MEANS {reason: meaning[1], count: meaning[2]}]->(entity)
