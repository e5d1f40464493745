MATCH (document:Document) WHERE document.kg_key > $after
RETURN document.kg_key AS key ORDER BY key LIMIT $limit
