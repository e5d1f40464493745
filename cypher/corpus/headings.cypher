UNWIND $keys AS key
MATCH (holder:Document|Draft {kg_key: key})-[edge:HAS_PASSAGE]->(passage)
WITH key, edge, passage ORDER BY edge.position
RETURN key, collect([passage.kg_key, passage.heading]) AS passages
