MATCH (:Graph {kg_key: $graph})<-[:HAS_GRAPH]-(question)
RETURN question.id AS id, question.text AS question, question.history AS history,
       question.filters AS filters
