// Format 2 had all corpora's passages in these two.
DROP INDEX kgstore_passage_words IF EXISTS;
DROP INDEX kgstore_passage_vectors IF EXISTS;
CREATE INDEX kgstore_supersedes IF NOT EXISTS FOR ()-[r:SUPERSEDES]-() ON (r.corpus);
CREATE FULLTEXT INDEX kgstore_documents IF NOT EXISTS FOR (n:Document) ON EACH [n.words, n.opening]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace', `fulltext.eventually_consistent`: false}}
