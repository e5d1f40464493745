MATCH (corpus:Corpus {kg_key: $key})
DETACH DELETE corpus
