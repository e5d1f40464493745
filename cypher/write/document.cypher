// A document has no digest while its sentences are being added or removed.
MATCH (corpus:Corpus {kg_key: $corpus})
MERGE (document:Document {kg_key: $key})
MERGE (corpus)-[:HAS_DOCUMENT]->(document)
SET document.path = $path, document.digest = $digest, document.sentences = $sentences
