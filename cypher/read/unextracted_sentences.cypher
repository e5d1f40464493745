// How many sentences lie in documents that these versions have not read. It stops soon after $most.
MATCH (:Corpus {kg_key: $corpus})-[:HAS_DOCUMENT]->(document:Document)
WHERE document.sentences > 0 AND NOT coalesce(document.extracted_by = $versions, false)
WITH document LIMIT $most + 1
RETURN sum(document.sentences) AS sentences
