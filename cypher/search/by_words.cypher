CALL db.index.fulltext.queryNodes('kgstore_words_' + $index, $words, {limit: $depth}) YIELD node
WITH collect(node) AS found
// include search/parts/candidates
