// Those of the store's nearest $depth passages that are this corpus's.
CALL db.index.vector.queryNodes($index, $depth, $query) YIELD node
RETURN count(*) AS found, collect(CASE WHEN node.corpus = $corpus THEN node.kg_key END) AS keys
