// Each spelling of these entities, why it leads there, and where they are named.
UNWIND $keys AS key
MATCH (entity:Entity {kg_key: key})
CALL (entity) {
  MATCH (entity)<-[edge:MENTIONS|DESCRIBES]-()
  WITH edge.text AS text, edge.reason AS reason, count(*) AS mentions
  ORDER BY mentions DESC, text, reason
  RETURN collect({text: text, mentions: mentions, reason: reason}) AS spellings
}
CALL (entity) {
  MATCH (entity)<-[edge:MENTIONS|DESCRIBES]-()
  MATCH (passage:Passage {kg_key: edge.passage})<-[holds:HAS_PASSAGE]-(document:Document)
  WITH document, coalesce(passage.date, holds.date, document.date) AS date
  RETURN count(DISTINCT document) AS documents, min(date) AS first, max(date) AS last
}
RETURN entity.name AS name, entity.type AS type, spellings, documents, first, last
