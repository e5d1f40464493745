SHOW INDEXES YIELD name, state
WHERE name IN ['kgstore_passage_words', 'kgstore_passage_vectors'] AND state = 'ONLINE'
RETURN count(*) = 2 AS online
