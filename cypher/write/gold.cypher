UNWIND $rows AS row
MATCH (question:Question {kg_key: row.key})
SET question.gold = row.gold
