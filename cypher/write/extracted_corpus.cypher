// If all its documents are done, no question need look at them.
MATCH (corpus:Corpus {kg_key: $corpus})
WHERE NOT EXISTS {
  (corpus)-[:HAS_DOCUMENT]->(document) WHERE NOT coalesce(document.extracted_by = $versions, false)
}
SET corpus.extracted_by = $versions
