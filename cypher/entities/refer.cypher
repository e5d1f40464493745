// A row is a sentence's key; an entity's key, or a name's if it means nothing yet; and properties.
UNWIND $rows AS row
MATCH (sentence:Sentence {kg_key: row[0]})
OPTIONAL MATCH (entity:Entity {kg_key: row[1]})
OPTIONAL MATCH (name:Name {kg_key: row[1]})
WITH row, sentence, coalesce(entity, name) AS end
CREATE (sentence)-[edge:REFERS_TO]->(end)
SET edge = row[2]
