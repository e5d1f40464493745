MERGE (corpus:Corpus {kg_key: $key})
ON CREATE SET corpus.name = $name, corpus.backend = $backend, corpus.index = $index
