// Every node that kgstore makes has a kg_key, and no other node is ever changed.
CREATE CONSTRAINT kgstore_question IF NOT EXISTS FOR (n:Question) REQUIRE n.kg_key IS UNIQUE;
CREATE CONSTRAINT kgstore_answer IF NOT EXISTS FOR (n:Answer) REQUIRE n.kg_key IS UNIQUE;
CREATE CONSTRAINT kgstore_graph IF NOT EXISTS FOR (n:Graph) REQUIRE n.kg_key IS UNIQUE;
CREATE CONSTRAINT kgstore_context IF NOT EXISTS FOR (n:Context) REQUIRE n.kg_key IS UNIQUE;
CREATE CONSTRAINT kgstore_inference IF NOT EXISTS FOR (n:Inference) REQUIRE n.kg_key IS UNIQUE;
CREATE INDEX kgstore_question_id IF NOT EXISTS FOR (n:Question) ON (n.id);
CREATE FULLTEXT INDEX kgstore_situations IF NOT EXISTS FOR (n:Context|Inference) ON EACH [n.text]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english', `fulltext.eventually_consistent`: false}};
CREATE CONSTRAINT kgstore_corpus IF NOT EXISTS FOR (n:Corpus) REQUIRE n.kg_key IS UNIQUE;
CREATE CONSTRAINT kgstore_document IF NOT EXISTS FOR (n:Document) REQUIRE n.kg_key IS UNIQUE;
CREATE CONSTRAINT kgstore_sentence IF NOT EXISTS FOR (n:Sentence) REQUIRE n.kg_key IS UNIQUE;
CREATE CONSTRAINT kgstore_hypothesis IF NOT EXISTS FOR (n:Hypothesis) REQUIRE n.kg_key IS UNIQUE;
CREATE CONSTRAINT kgstore_predicate IF NOT EXISTS FOR (n:Predicate) REQUIRE n.kg_key IS UNIQUE;
CREATE CONSTRAINT kgstore_term IF NOT EXISTS FOR (n:Term) REQUIRE n.kg_key IS UNIQUE;
CREATE INDEX kgstore_term_text IF NOT EXISTS FOR (n:Term) ON (n.text);
CREATE VECTOR INDEX kgstore_predicates IF NOT EXISTS FOR (n:Predicate) ON n.vector
OPTIONS {indexConfig: {`vector.dimensions`: 384, `vector.similarity_function`: 'cosine',
                       `vector.hnsw.ef_construction`: 50}};
