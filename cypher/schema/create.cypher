// Every node that kgstore makes has a kg_key, and no other node is ever changed.
CREATE CONSTRAINT kgstore_store IF NOT EXISTS FOR (n:Store) REQUIRE n.kg_key IS UNIQUE;
CREATE CONSTRAINT kgstore_question IF NOT EXISTS FOR (n:Question) REQUIRE n.kg_key IS UNIQUE;
CREATE CONSTRAINT kgstore_answer IF NOT EXISTS FOR (n:Answer) REQUIRE n.kg_key IS UNIQUE;
CREATE CONSTRAINT kgstore_graph IF NOT EXISTS FOR (n:Graph) REQUIRE n.kg_key IS UNIQUE;
CREATE CONSTRAINT kgstore_context IF NOT EXISTS FOR (n:Context) REQUIRE n.kg_key IS UNIQUE;
CREATE CONSTRAINT kgstore_inference IF NOT EXISTS FOR (n:Inference) REQUIRE n.kg_key IS UNIQUE;
CREATE INDEX kgstore_question_id IF NOT EXISTS FOR (n:Question) ON (n.id);
CREATE FULLTEXT INDEX kgstore_situations IF NOT EXISTS FOR (n:Context|Inference) ON EACH [n.text]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}};
