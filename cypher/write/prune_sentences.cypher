// Deletes those of these sentences that no corpus holds and no graph cites. Returns their terms.
UNWIND $keys AS key
MATCH (sentence:Sentence {kg_key: key})
WHERE NOT EXISTS { (sentence)<-[:CONTAINS|SUPPORTED_BY]-() }
WITH sentence, [(sentence)-[:STATES]->(predicate) | predicate] AS predicates,
     [(sentence)-[:STATES]->()-[:SUBJ|OBJ|TIME|LOC]->(term) | term.kg_key] AS terms
FOREACH (predicate IN predicates | DETACH DELETE predicate)
DETACH DELETE sentence
RETURN terms
