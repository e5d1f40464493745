// Gives some sentences of a renamed document its name. No row once no such document is left.
MATCH (document:Document {renamed: true}) WHERE document.kg_key IS NOT NULL
WITH document LIMIT 1
CALL (document) {
  MATCH (document)-[:CONTAINS]->(sentence) WHERE sentence.source <> document.source
  WITH sentence LIMIT $limit
  SET sentence.source = document.source
  RETURN count(*) AS changed
}
SET document.renamed = CASE WHEN changed = $limit THEN true END
RETURN changed
