UNWIND $rows AS row
MATCH (predicate:Predicate {kg_key: row[0]})
CALL db.create.setNodeVectorProperty(predicate, 'vector', row[1])
