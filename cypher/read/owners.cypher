UNWIND $keys AS key
MATCH (question:Question)-[:HAS_GRAPH]->(:Graph {kg_key: key})
RETURN DISTINCT question.kg_key AS key
