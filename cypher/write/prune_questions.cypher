// Deletes those of these questions that have no graph left.
UNWIND $keys AS key
MATCH (question:Question {kg_key: key})
WHERE NOT EXISTS { (question)-[:HAS_GRAPH]->() }
FOREACH (answer IN [(question)-[:HAS_CHOICE]->(answer) WHERE answer.kg_key IS NOT NULL | answer] |
  DETACH DELETE answer
)
DETACH DELETE question
