// An `editor` that is still there was interrupted, perhaps in a `removal`.
MERGE (corpus:Corpus {kg_key: $corpus})
ON CREATE SET corpus += {
  name: $name, backend: $backend, index: $index, version: '', files: 0, sentences: 0, unfinished: 0
}
WITH corpus, corpus.editor IS NOT NULL AS interrupted
SET corpus.editor = $editor
RETURN interrupted, corpus.removal AS removal
