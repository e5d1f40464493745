CREATE CONSTRAINT kgstore_section IF NOT EXISTS FOR (n:Section) REQUIRE n.kg_key IS UNIQUE;
CREATE INDEX kgstore_sentence_block IF NOT EXISTS FOR (n:Sentence) ON (n.block)
