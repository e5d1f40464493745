UNWIND $rows AS row
MATCH (predicate:Predicate {kg_key: row[0]})
SET predicate.tuple = row[1]
