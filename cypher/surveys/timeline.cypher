// include surveys/parts/sentences
// include explore/parts/filters
WITH * ORDER BY date, position
WITH collect({date: date, date_from: date_from, sentence: sentence, passage: passage}) AS rows
// include surveys/parts/page
RETURN row.date AS date, row.date_from AS date_from,
       coalesce(sentence.original, sentence.text) AS quote, sentence.source AS source,
       sentence.page AS page, sentence.line AS line, passage.heading AS heading,
       passage.kg_key AS passage, total,
       // include explore/parts/tuples
