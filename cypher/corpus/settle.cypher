// Moves some of the new places of published documents onto their nodes.
UNWIND $keys AS key
MATCH (:Document {kg_key: key})-[update:UPDATES]->(node)
WITH update, node LIMIT $limit
SET node.page = null, node += CASE WHEN node:Passage THEN {} ELSE {
  original: null, block: null, marker: null, depth: null, columns: null, cells: null,
  section: null, caption: null, unit: null
} END
SET node += properties(update)
DELETE update
RETURN count(*) AS settled
