MATCH (:Corpus {kg_key: $corpus})-[:HAS_DOCUMENT]->()-[:HAS_PASSAGE]->(passage)
WHERE passage.length IS NOT NULL AND NOT $label IN labels(passage)
RETURN passage.kg_key AS key
