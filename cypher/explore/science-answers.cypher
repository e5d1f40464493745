// Each science question's answer, its margin and its best evidence: close calls first.
// $limit: integer = 20
MATCH (question:Question)-[:HAS_GRAPH]->(stored:Graph {kind: 'science'})
WHERE $model IN stored.embedded_by AND stored.withdrawn IS NULL
// include reason/science
WITH question, label, text, score, levels[-1].paths[0].steps[-1].text AS evidence, stored
ORDER BY score DESC, label
WITH question, stored, collect(label + '. ' + text)[0] AS answer, collect(score) AS scores,
     collect(evidence)[0] AS evidence
RETURN question.id AS id, stored.settings AS settings, answer, question.gold AS gold,
       scores[0] - scores[1] AS margin,
       CASE WHEN evidence IN [(stored)-[:TESTS]->()-[:SUPPORTED_BY]->(sentence)
                              WHERE sentence.removed_from IS NOT NULL | sentence.text]
            THEN '(removed from the corpus)' ELSE evidence END AS evidence
ORDER BY margin, id LIMIT $limit
