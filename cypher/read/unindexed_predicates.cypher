UNWIND $keys AS key
MATCH (predicate:Predicate {kg_key: key}) WHERE predicate.vector IS NULL
RETURN key, predicate.tuple AS tuple
