MATCH (store:Store {kg_key: 'kgstore'})
UNWIND $keys AS key
MATCH (corpus:Corpus {kg_key: key})
RETURN key, corpus.name AS name, corpus.backend AS backend, corpus.index AS index,
       corpus.version AS version, corpus.files AS files, corpus.sentences AS sentences,
       corpus.unfinished = 0 AS complete, coalesce(store.revision, 0) AS revision,
       corpus.outdated IS NOT NULL AS outdated, corpus.encoder AS encoder,
       corpus.encoder_digest AS encoder_digest, corpus.extracted_by AS extracted_by,
       corpus.indexed AS indexed
ORDER BY name, backend
