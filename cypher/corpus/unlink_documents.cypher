UNWIND $rows AS row
MATCH (document:Document {kg_key: row[0]})
SET document.linked = row[1]
WITH document
MATCH (document)-[:HAS_PASSAGE]->()-[edge:LINKS_TO]->()
DELETE edge
