// A graph for reason/readings to weigh. The same transaction deletes it.
CREATE (graph:Graph {kg_key: $key})
WITH graph
UNWIND $readings AS row
CREATE (graph)-[:TESTS]->(reading:Reading)
SET reading = row
