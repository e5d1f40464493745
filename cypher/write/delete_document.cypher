MATCH (document:Document {kg_key: $key})
DETACH DELETE document
