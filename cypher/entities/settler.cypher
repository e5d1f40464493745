MATCH (corpus:Corpus {kg_key: $corpus})
RETURN corpus.settler AS settler
