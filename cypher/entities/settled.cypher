// A row is a name's key, and for each other entity that it means, its key, a reason and a count.
CALL () {
  UNWIND $rows AS row
  MATCH (name:Name {kg_key: row[0]})
  FOREACH (edge IN [(name)-[edge:MEANS]->() | edge] | DELETE edge)
  WITH name, row
  UNWIND row[1] AS meaning
  MATCH (entity:Entity {kg_key: meaning[0]})
  CREATE (name)-[:MEANS {reason: meaning[1], count: meaning[2]}]->(entity)
}
// Those that are done are each a key, and whether the name is still needed.
UNWIND $done AS row
MATCH (name:Name {kg_key: row[0]})
REMOVE name:UnsettledName
WITH name, row WHERE NOT row[1] AND NOT name:UncountedName
DETACH DELETE name
