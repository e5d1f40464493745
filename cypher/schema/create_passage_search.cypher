// They hold the passages of one large corpus, so no other can take their places.
CREATE FULLTEXT INDEX kgstore_words_{{index}} IF NOT EXISTS FOR (n:Indexed_{{index}}) ON EACH [n.words]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace', `fulltext.eventually_consistent`: false}};
CREATE VECTOR INDEX kgstore_vectors_{{index}} IF NOT EXISTS FOR (n:Indexed_{{index}}) ON n.vector
OPTIONS {indexConfig: {`vector.dimensions`: {{size}}, `vector.similarity_function`: 'cosine',
                       `vector.hnsw.ef_construction`: 50}}
