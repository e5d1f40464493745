// Made once a corpus is too large to scan. They hold the passages of every corpus.
CREATE FULLTEXT INDEX kgstore_passage_words IF NOT EXISTS FOR (n:Passage) ON EACH [n.words]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};
CREATE VECTOR INDEX {{index}} IF NOT EXISTS FOR (n:{{label}}) ON n.vector
OPTIONS {indexConfig: {`vector.dimensions`: {{size}}, `vector.similarity_function`: 'cosine',
                       `vector.hnsw.ef_construction`: 50}}
