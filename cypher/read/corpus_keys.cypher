MATCH (corpus:Corpus) WHERE corpus.kg_key IS NOT NULL
RETURN collect(corpus.kg_key) AS keys
