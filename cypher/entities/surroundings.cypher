// The forms of these passages' names and topics, wherever their edges lead.
UNWIND $keys AS key
MATCH (:Passage {kg_key: key})-[:HAS_SENTENCE*0..1]->()-[edge:MENTIONS|DESCRIBES]->(entity)
WHERE edge.passage = key AND (edge:DESCRIBES OR (edge.type IS NOT NULL AND edge.score > 0.3))
RETURN key, collect(DISTINCT coalesce(edge.name, entity.form)) AS forms
