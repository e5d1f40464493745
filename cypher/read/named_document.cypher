MATCH (:Corpus {kg_key: $corpus})-[:HAS_DOCUMENT]->(d:Document {source: $source})
RETURN d.kg_key AS key, d.path AS path, d.edition AS edition, d.source AS source,
       d.content AS content, d.uploaded IS NOT NULL AS uploaded, d.date AS date
