// include surveys/parts/as_written
WITH *, [(sentence)-[edge:MENTIONS|REFERS_TO]->(entity:Entity)
  WHERE (entity.type IN $wanted.types OR size($wanted.types) = 0) AND entity.form =~ $wanted.form
    AND (edge.type <> '' OR edge:REFERS_TO OR edge.score > 0.3)
    AND none(wanted IN $conditions WHERE entity.kg_key IN wanted.entities)
  | {entity: entity, text: coalesce(edge.stands_for, edge.text)}] AS named
// With a $wanted.verb, only those in a tuple that affirms it; or else the sentence's only one.
WITH *, [(sentence)-[:STATES]->(predicate) WHERE predicate.tuple =~ $wanted.verb | predicate] AS stated
WITH *, [p IN stated WHERE NOT p.text =~ $wanted.denial] AS affirmed
// Those in brackets after a subject only say who that is.
WITH *, [p IN affirmed | coalesce(split(split(p.tuple, '; ')[0], ' (')[1], '')] AS asides
WITH *, [n IN named WHERE any(p IN affirmed WHERE p.tuple CONTAINS n.text)
                      AND none(aside IN asides WHERE aside CONTAINS n.text)] AS arguments
UNWIND CASE WHEN $wanted.verb IS NULL THEN named WHEN size(arguments) > 0 THEN arguments
  WHEN size(affirmed) = size(stated) AND all(n IN named WHERE n.entity = named[0].entity) THEN named
  ELSE [] END AS found
WITH DISTINCT found.entity AS entity, sentence, passage, document, position, date ORDER BY date, position
WITH entity, count(*) AS sentences, count(DISTINCT document) AS documents, min(date) AS date,
     head(collect([sentence, passage])) AS first
ORDER BY sentences DESC, entity.name
WITH collect(entity {
  .name, .type, sentences: sentences, documents: documents, date: date, sentence: first[0], passage: first[1]
}) AS rows
// include surveys/parts/page
RETURN row.name AS entity, row.type AS type, row.sentences AS sentences, row.documents AS documents,
       row.date AS date, coalesce(sentence.original, sentence.text) AS quote, sentence.source AS source,
       sentence.page AS page, sentence.line AS line, passage.heading AS heading,
       passage.kg_key AS passage, total
