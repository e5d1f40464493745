UNWIND $rows AS row
MATCH (start) WHERE elementId(start) = row.start
WITH row, start
MATCH (end) WHERE elementId(end) = row.end
CREATE (start)-[edge:$(row.type)]->(end)
SET edge = row.properties
WITH row, edge WHERE row.vector IS NOT NULL
CALL db.create.setRelationshipVectorProperty(edge, 'vector', row.vector)
