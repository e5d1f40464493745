MATCH (corpus:Corpus) WHERE corpus.kg_key > $after
WITH corpus ORDER BY corpus.kg_key LIMIT 1
RETURN corpus.kg_key AS key, corpus.name AS name,
       [(corpus)-[:HAS_DOCUMENT]->(d) | [d.kg_key, d.path, d.source]] AS documents
