// Once `indexed` is there, true or false, each passage is labelled as it gets its vector.
MATCH (corpus:Corpus {kg_key: $corpus})
SET corpus.indexed = $ready OR coalesce(corpus.indexed, false)
