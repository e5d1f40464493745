// Each `edge` of this `name`, and its `end`: an entity, or the name itself while "we" is nobody.
CALL (name) {
  MATCH (end:Entity {kg_key: name.entity}) RETURN end
  UNION
  MATCH (name)-[:MEANS*0..1]->(end) RETURN end
}
MATCH (end)<-[edge:MENTIONS|DESCRIBES|REFERS_TO]-(owner)
WHERE coalesce(edge.name, end.form) = name.form
