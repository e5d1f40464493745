// The sections directly inside the one that holds this passage, each with its first passage.
MATCH (:Passage {kg_key: $key})<-[:HOLDS]-()-[:HAS_SECTION]->(inner)
MATCH (inner)-[:HAS_SECTION*0..]->()-[:HOLDS]->(passage)<-[holds:HAS_PASSAGE]-(:Document)
WITH inner, min([holds.position, passage.kg_key])[1] AS first
RETURN inner.heading AS heading, first ORDER BY inner.position LIMIT $limit
