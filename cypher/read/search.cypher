UNWIND $queries AS words
RETURN COLLECT {
  CALL db.index.fulltext.queryNodes($index, words, {limit: $limit}) YIELD node, score
  RETURN [node.kg_key, node.text, node.source, node.line, score]
} AS hits
