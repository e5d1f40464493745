// Those of these that the person has not asked of the corpus as it is now.
OPTIONAL MATCH (corpus:Corpus {kg_key: $corpus_key})
UNWIND $subjects AS subject
OPTIONAL MATCH (asking:Asking {kg_key: subject + '/' + $person + '/' + $corpus})
WITH * WHERE asking IS NULL OR coalesce(asking.version, '') <> coalesce(corpus.version, '')
RETURN subject
