MATCH (corpus:Corpus {kg_key: $corpus})
RETURN corpus.dimensions AS size
