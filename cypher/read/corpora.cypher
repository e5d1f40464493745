UNWIND $keys AS key
MATCH (corpus:Corpus {kg_key: key})
RETURN corpus.kg_key AS key, corpus.name AS name, corpus.backend AS backend, corpus.index AS index,
       COLLECT {
         MATCH (corpus)-[:HAS_DOCUMENT]->(document)
         RETURN [document.kg_key, document.path, document.digest, document.sentences]
         ORDER BY document.path
       } AS documents
ORDER BY name, backend
