UNWIND $questions AS row
MERGE (question:Question {kg_key: row.key})
ON CREATE SET question += row.properties
SET question.gold = coalesce(row.gold, question.gold)
FOREACH (choice IN CASE WHEN EXISTS { (question)-[:HAS_CHOICE]->() } THEN [] ELSE row.choices END |
  CREATE (question)-[:HAS_CHOICE]->(answer:Answer)
  SET answer = choice
)
