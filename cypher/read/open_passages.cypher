// The passages that an open question's graph holds: the best by $method first.
MATCH (:Graph {kg_key: $graph})-[:READS]->(excerpt)
RETURN excerpt.kg_key AS key, excerpt['rank_' + $method] AS rank, excerpt[$method] AS score,
       excerpt.title AS title, excerpt.heading AS heading, excerpt.page AS page,
       excerpt.record AS record, COLLECT {
         MATCH (excerpt)-[edge:SUPPORTED_BY]->(s)
         RETURN [
           [s.kg_key, s.text, s.source, s.line, s.page, '', s.original, s.form, '',
            s {.block, .marker, .depth, .columns, .cells, .section, .caption, .unit}],
           edge.older
         ] ORDER BY edge.position
       } AS sentences
ORDER BY rank, score DESC, key
