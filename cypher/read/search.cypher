// The best $depth hits of each query. One that no document holds is null, or with $skip, left out.
UNWIND $queries AS words
RETURN COLLECT {
  CALL db.index.fulltext.queryNodes($index, words, {limit: $depth}) YIELD node, score
  WITH node, score WHERE node.corpus = $corpus  // its index may have passed to another since
  WITH node, score, head([(node)<-[:CONTAINS]-(document:Document) | document.edition]) AS edition
  WHERE edition IS NOT NULL OR NOT $skip
  WITH node, score, edition LIMIT $limit
  WITH node, score, edition,
       coalesce(head([(node)<-[update:UPDATES]-(:Document) | update]), node) AS place
  RETURN CASE WHEN edition IS NOT NULL THEN [
    node.kg_key, node.text, place.source, place.line, place.page, coalesce(node.before, ''),
    place.original, place.form, edition, score
  ] END
} AS hits
