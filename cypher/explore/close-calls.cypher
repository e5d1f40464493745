// Commonsense questions with the smallest margin between the two best choices.
// $limit: integer = 20
MATCH (question:Question)-[:HAS_GRAPH]->(stored:Graph {kind: 'commonsense'})
WHERE stored.kg_key IS NOT NULL
// include reason/commonsense
WITH question, stored, label, text, score ORDER BY score DESC, label
WITH question, stored, collect(label + '. ' + text) AS ranked, collect(score) AS scores
RETURN question.id AS id, stored.settings AS settings, ranked[0] AS answer, ranked[1] AS runner_up,
       scores[0] - scores[1] AS margin, question.gold AS gold
ORDER BY margin, id LIMIT $limit
