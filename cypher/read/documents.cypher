// With $unless, only those that these versions have not read in full.
MATCH (:Corpus {kg_key: $corpus})-[:HAS_DOCUMENT]->(document:Document)
WHERE NOT coalesce(document.extracted_by = $unless, false)
RETURN document {.*, sketch: null, targets: null, anchors: null, words: null,
                 opening: null} AS document
ORDER BY document.path
