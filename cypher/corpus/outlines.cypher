UNWIND $keys AS key
MATCH (document:Document {kg_key: key})
RETURN key, COLLECT {
  MATCH (document)-[:HAS_SECTION*]->(section)
  RETURN [section.kg_key, section.heading] ORDER BY section.position
} AS sections, COLLECT {
  MATCH (document)-[edge:HAS_PASSAGE]->(passage)
  WHERE passage.links IS NOT NULL OR passage.anchors IS NOT NULL
  RETURN {
    key: passage.kg_key, links: coalesce(passage.links, []), anchors: coalesce(passage.anchors, []),
    section: head([(section)-[:HOLDS]->(passage) | section.kg_key])
  } ORDER BY edge.position
} AS passages
