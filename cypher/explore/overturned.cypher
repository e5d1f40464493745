// Commonsense questions where the graph overturned the direct score, that of level 0.
// $limit: integer = 50
MATCH (question:Question)-[:HAS_GRAPH]->(stored:Graph {kind: 'commonsense'})
WHERE stored.kg_key IS NOT NULL
// include reason/commonsense
WITH question, stored, label, best, levels[0].paths[0].score AS direct
ORDER BY direct DESC, label
WITH question, stored, collect(label)[0] AS direct, min(CASE WHEN best THEN label END) AS answer
WHERE direct <> answer
RETURN question.id AS id, stored.settings AS settings, question.text AS question, direct, answer,
       question.gold AS gold,
       CASE question.gold WHEN answer THEN 'fixed' WHEN direct THEN 'broke' END AS effect
ORDER BY id LIMIT $limit
