// Where each passage of a document stands, without its text.
MATCH (:Document {kg_key: $document, edition: $edition})-[edge:HAS_PASSAGE]->(passage)
MATCH (passage)-[:HAS_SENTENCE]->(sentence)
RETURN passage.kg_key AS key, edge.position AS position, coalesce(passage.heading, '') AS heading,
       passage.page AS page, min(sentence.line) AS line, max(sentence.line) AS last
ORDER BY position
