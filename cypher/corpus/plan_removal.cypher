MATCH (corpus:Corpus {kg_key: $corpus})
SET corpus.removal = $removal
