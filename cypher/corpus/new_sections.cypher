UNWIND $rows AS row
CREATE (section:Section {kg_key: row.key, corpus: $corpus})
SET section += row {.heading, .path, .position, .date}
WITH collect([row, section]) AS made
UNWIND made AS pair
WITH pair[0] AS row, pair[1] AS section
MATCH (holder:Document|Draft {kg_key: row.holder})
OPTIONAL MATCH (outer:Section {kg_key: row.parent})
WITH row, section, holder, coalesce(outer, holder) AS parent
CREATE (parent)-[:HAS_SECTION]->(section)
WITH row, section, holder
UNWIND row.passages AS key
MATCH (passage:Passage {kg_key: key}) USING INDEX SEEK passage:Passage(kg_key)
CREATE (section)-[:HOLDS]->(passage)
// On this edge, a search can filter by the section's date at no further step.
FOREACH (edge IN [(passage)<-[edge:HAS_PASSAGE]-(own) WHERE own = holder | edge] |
  SET edge.date = row.date
)
