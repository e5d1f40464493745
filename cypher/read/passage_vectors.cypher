UNWIND $editions AS edition
MATCH (document:Document {kg_key: split(edition, '.')[0]})-[:HAS_PASSAGE]->(passage)
WHERE document.edition = edition AND passage.vector IS NOT NULL
RETURN edition AS document, passage.kg_key AS key, passage.words AS stems, passage.vector AS vector
