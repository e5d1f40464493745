// Those of these passages that are in a corpus now, with their sentences and those's tuples.
UNWIND $keys AS key
MATCH (passage:Passage {kg_key: key})<-[holds:HAS_PASSAGE]-(document:Document)
USING INDEX SEEK passage:Passage(kg_key)
RETURN key, holds.position AS position, passage.title AS title, passage.heading AS heading,
       passage.page AS page, passage.record AS record, holds.date AS date,
       COLLECT {
         MATCH (passage)-[edge:HAS_SENTENCE]->(s)
         WITH s, edge, coalesce(head([(s)<-[update:UPDATES]-(:Document) | update]), s) AS place
         RETURN [
           [s.kg_key, s.text, place.source, place.line, place.page, coalesce(s.before, ''),
            place.original, place.form, document.edition,
            place {.block, .marker, .depth, .columns, .cells, .section, .caption, .unit}],
           [(s)-[:STATES]->(predicate) WHERE predicate.extractor = $extractor | predicate.tuple]
         ] ORDER BY edge.position
       } AS sentences
