// The documents that have any of these words in their name or opening, or that have other versions.
CALL () {
  CALL db.index.fulltext.queryNodes('kgstore_documents', $query) YIELD node RETURN node AS d
  UNION
  MATCH (d)-[edge:SUPERSEDES {corpus: $corpus}]-() USING INDEX edge:SUPERSEDES(corpus) RETURN d
}
WITH d WHERE $corpus IN [(d)<-[:HAS_DOCUMENT]-(own) | own.kg_key]
WITH d ORDER BY d.source
RETURN collect({
  key: d.kg_key, source: d.source, version: d.version, date: d.date,
  name: [word IN $words WHERE d.words CONTAINS word],
  opening: [word IN $names WHERE d.opening CONTAINS word],
  older: [(d)-[:SUPERSEDES]->(older:Document) | older.kg_key]
}) AS documents
