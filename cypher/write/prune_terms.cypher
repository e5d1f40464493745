UNWIND $keys AS key
MATCH (term:Term {kg_key: key})
WHERE NOT EXISTS { (term)<-[:SUBJ|OBJ|TIME|LOC]-() }
DETACH DELETE term
