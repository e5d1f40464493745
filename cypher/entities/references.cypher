// These sentences' tuples as they were extracted, and the names that their words stand for.
UNWIND $keys AS key
MATCH (sentence:Sentence {kg_key: key})-[:STATES]->(predicate)
RETURN predicate.kg_key AS key, predicate.text AS predicate,
       COLLECT { MATCH (predicate)-[edge]->(:Term) RETURN edge.text ORDER BY edge.position } AS arguments,
       [(sentence)-[edge:REFERS_TO]->() WHERE edge.stands_for <> '' AND edge.defines IS NULL |
        [edge.text, edge.stands_for]] AS references
