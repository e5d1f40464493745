UNWIND $rows AS row
MATCH (question:Question {kg_key: row.question})
CREATE (question)-[:HAS_GRAPH]->(graph:Graph)
SET graph = row.graph
