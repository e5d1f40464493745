// Those of the store's best $depth passages that are this corpus's.
CALL db.index.fulltext.queryNodes('kgstore_passage_words', $query, {limit: $depth}) YIELD node
RETURN count(*) AS found, collect(CASE WHEN node.corpus = $corpus THEN node.kg_key END) AS keys
