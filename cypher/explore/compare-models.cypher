// Each pair of models or settings, compared on the commonsense questions that both have built.
MATCH (question:Question)-[:HAS_GRAPH]->(stored:Graph {kind: 'commonsense'})
WHERE stored.kg_key IS NOT NULL AND COUNT { (question)-[:HAS_GRAPH]->() } > 1
// include reason/commonsense
WITH question, stored, min(CASE WHEN best THEN label END) AS answer
WITH question, collect({name: stored.model + ' ' + stored.settings, answer: answer}) AS runs
UNWIND runs AS first
UNWIND [run IN runs WHERE run.name > first.name] AS second
RETURN first.name AS first_model, second.name AS second_model, count(*) AS questions,
       sum(toInteger(first.answer <> second.answer)) AS disagree,
       sum(toInteger(first.answer = question.gold)) AS first_right,
       sum(toInteger(second.answer = question.gold)) AS second_right
ORDER BY first_model, second_model
