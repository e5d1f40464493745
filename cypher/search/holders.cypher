// How many passages have each word.
UNWIND $words AS word
RETURN COUNT {
  CALL db.index.fulltext.queryNodes('kgstore_words_' + $index, word) YIELD node RETURN node
} + COUNT {
  CALL db.index.fulltext.queryNodes('kgstore_documents', 'words:' + word) YIELD node
  MATCH (node)<-[:HAS_DOCUMENT]-({kg_key: $corpus}) RETURN node
} AS holders
