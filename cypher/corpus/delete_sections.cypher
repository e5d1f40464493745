UNWIND $drafts AS key
MATCH (:Draft {kg_key: key})-[:HAS_SECTION*]->(section)
WITH collect(section) AS sections
FOREACH (section IN sections | DETACH DELETE section)
