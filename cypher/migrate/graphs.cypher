UNWIND $rows AS row
MATCH (graph:Graph {kg_key: row[0]})
SET graph += row[1]
