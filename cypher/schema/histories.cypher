CREATE CONSTRAINT kgstore_asking IF NOT EXISTS FOR (n:Asking) REQUIRE n.kg_key IS UNIQUE;
CREATE INDEX kgstore_asking_subject IF NOT EXISTS FOR (n:Asking) ON (n.subject);
CREATE INDEX kgstore_asking_person IF NOT EXISTS FOR (n:Asking) ON (n.person);
CREATE CONSTRAINT kgstore_mark IF NOT EXISTS FOR (n:Mark) REQUIRE n.kg_key IS UNIQUE
