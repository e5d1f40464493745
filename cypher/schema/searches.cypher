// What `Corpus.index` may be, for each index of sentences that is ready.
SHOW FULLTEXT INDEXES YIELD name, state WHERE name STARTS WITH 'kgstore_search_' AND state = 'ONLINE'
RETURN collect(replace(name, 'kgstore_search_', '')) AS indexes
