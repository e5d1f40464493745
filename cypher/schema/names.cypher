CREATE CONSTRAINT kgstore_name IF NOT EXISTS FOR (n:Name) REQUIRE n.kg_key IS UNIQUE;
CREATE CONSTRAINT kgstore_glossary IF NOT EXISTS FOR (n:Glossary) REQUIRE n.kg_key IS UNIQUE;
CREATE INDEX kgstore_name_head IF NOT EXISTS FOR (n:Name) ON (n.head);
CREATE INDEX kgstore_name_tail IF NOT EXISTS FOR (n:Name) ON (n.tail);
CREATE INDEX kgstore_name_initials IF NOT EXISTS FOR (n:Name) ON (n.initials);
CREATE INDEX kgstore_name_letters IF NOT EXISTS FOR (n:Name) ON (n.letters);
CREATE INDEX kgstore_refers_defines IF NOT EXISTS FOR ()-[r:REFERS_TO]-() ON (r.defines)
