// A new index is empty, but takes a moment to come online.
SHOW INDEXES YIELD name, state
WHERE name STARTS WITH 'kgstore_' AND state = 'POPULATING'
RETURN name
