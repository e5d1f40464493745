UNWIND $rows AS row
MATCH (passage:Passage {kg_key: row.key})
RETURN row.key AS key, row.position AS position, passage.title AS title,
       passage.heading AS heading, passage.page AS page, passage.record AS record,
       COLLECT {
         MATCH (passage)-[edge:HAS_SENTENCE]->(s)
         RETURN [s.kg_key, s.text, s.source, s.line, s.page, coalesce(s.before, ''), s.original,
                 s.form, $edition,
                 s {.block, .marker, .depth, .columns, .cells, .section, .caption, .unit}]
         ORDER BY edge.position
       } AS sentences
ORDER BY position
