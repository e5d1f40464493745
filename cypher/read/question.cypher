MATCH (:Graph {kg_key: $graph})<-[:HAS_GRAPH]-(question)-[:HAS_CHOICE]->(answer)
WITH question, answer ORDER BY answer.position
RETURN question.id AS id, question.text AS question, coalesce(question.context, '') AS context,
       collect(answer.text) AS choices, collect(answer.label) AS labels
