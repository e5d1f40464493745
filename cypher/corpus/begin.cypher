// An `editor` that is still there was interrupted, perhaps in a `removal`.
// With no $index, a new corpus takes the lowest number that is free.
WITH COLLECT { MATCH (other:Corpus) WHERE other.index IS NOT NULL RETURN other.index } AS taken
WITH head([n IN range(0, size(taken)) WHERE NOT toString(n) IN taken | toString(n)]) AS free
MERGE (corpus:Corpus {kg_key: $corpus})
ON CREATE SET corpus += {
  name: $name, backend: $backend, index: coalesce($index, free), version: '', files: 0, sentences: 0,
  unfinished: 0
}
WITH corpus, corpus.editor IS NOT NULL AS interrupted
SET corpus.editor = $editor
RETURN interrupted, corpus.removal AS removal
