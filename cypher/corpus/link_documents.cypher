UNWIND $rows AS row
MATCH (passage:Passage {kg_key: row[0]})
MATCH (target:Section|Document {kg_key: row[1]})
CREATE (passage)-[:LINKS_TO]->(target)
