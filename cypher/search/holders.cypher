// How many passages have each word, themselves or in their document's name.
UNWIND $words AS word
RETURN COUNT {
  CALL db.index.fulltext.queryNodes('kgstore_words_' + $index, word) YIELD node RETURN node
  UNION
  CALL db.index.fulltext.queryNodes('kgstore_documents', 'words:' + word) YIELD node AS document
  MATCH ({kg_key: $corpus})-[:HAS_DOCUMENT]->(document)-[:HAS_PASSAGE]->(node) RETURN node
} AS holders
