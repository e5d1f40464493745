CALL db.index.vector.queryNodes('kgstore_vectors_' + $index, $depth, $vector) YIELD node
WITH collect(node) AS found
// include search/parts/candidates
