// The documents that have any of these words in their name or opening, or that have other versions.
CALL () {
  CALL db.index.fulltext.queryNodes('kgstore_documents', $query) YIELD node RETURN node AS d
  UNION
  MATCH (d)-[edge:SUPERSEDES {corpus: $corpus}]-() USING INDEX edge:SUPERSEDES(corpus) RETURN d
}
WITH d WHERE $corpus IN [(d)<-[:HAS_DOCUMENT]-(own) | own.kg_key]
RETURN d.kg_key AS key, d.source AS source, d.version AS version, d.date AS date,
       [word IN $words WHERE d.words CONTAINS word] AS name,
       [word IN $names WHERE d.opening CONTAINS word] AS opening,
       [(d)-[:SUPERSEDES]->(older:Document) | older.kg_key] AS older
ORDER BY source
