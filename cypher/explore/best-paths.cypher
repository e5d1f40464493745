// The strongest paths to each choice of a commonsense question.
// $id: text  The question's id.
// $paths: integer = 3  For each choice and level.
MATCH (:Question {id: $id})-[:HAS_GRAPH]->(stored:Graph {kind: 'commonsense'})
// include reason/commonsense
UNWIND levels AS level
UNWIND level.paths AS path
RETURN stored.settings AS settings, label, text AS choice, best, level.level AS level,
       path.score AS score, [step IN path.steps | step.text] AS steps
ORDER BY settings, best DESC, label, score DESC
