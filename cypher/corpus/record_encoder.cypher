MATCH (corpus:Corpus {kg_key: $corpus}) WHERE corpus.encoder IS NULL
SET corpus.encoder = $name, corpus.encoder_digest = $digest
