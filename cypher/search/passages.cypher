// The extracted passages that pass the filters.
MATCH (:Corpus {kg_key: $corpus})-[:HAS_DOCUMENT]->(document:Document)
WHERE $filters.source IS NULL OR document.source =~ $filters.source
MATCH (document)-[holds:HAS_PASSAGE]->(passage)
// include reason/parts/filters
// include search/parts/listed
RETURN listed
