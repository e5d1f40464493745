MATCH (corpus:Corpus {backend: $backend}) WHERE corpus.editor IS NOT NULL
RETURN corpus.kg_key AS key, corpus.name AS name
