UNWIND $rows AS row
MATCH (newer:Document {kg_key: row[0]})
FOREACH (edge IN [(newer)-[edge:SUPERSEDES]->() | edge] | DELETE edge)
WITH row, newer
UNWIND row[1] AS pair
MATCH (older:Document {kg_key: pair[0]})
CREATE (newer)-[:SUPERSEDES {score: pair[1], corpus: $corpus}]->(older)
