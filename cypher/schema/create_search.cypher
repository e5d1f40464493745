// Each corpus has a property and an index of its own, so no other corpus moves its BM25 scores.
CREATE FULLTEXT INDEX kgstore_search_{{index}} IF NOT EXISTS
FOR (n:Sentence) ON EACH [n.search_{{index}}]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english', `fulltext.eventually_consistent`: false}}
