UNWIND $keys AS key
MATCH (entity:Entity {kg_key: key})
RETURN entity.form AS form, entity.aliases AS aliases, entity.counts AS counts, entity.votes AS votes
