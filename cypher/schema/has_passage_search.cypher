SHOW INDEXES YIELD name, state
WHERE name IN ['kgstore_passage_words', $index] AND state = 'ONLINE'
RETURN count(*) = 2 AS online
