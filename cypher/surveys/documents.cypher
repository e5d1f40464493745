// include surveys/parts/as_written
WITH * ORDER BY size(sentence.text) < 40, position  // a heading or a line of contents says little
WITH document, count(*) AS sentences, head(collect([sentence, passage])) AS first
ORDER BY document.date, document.source
WITH collect(document {.date, sentences: sentences, sentence: first[0], passage: first[1]}) AS rows
// include surveys/parts/page
RETURN sentence.source AS document, row.date AS date, row.sentences AS sentences,
       coalesce(sentence.original, sentence.text) AS quote, sentence.source AS source,
       sentence.page AS page, sentence.line AS line, passage.heading AS heading,
       passage.kg_key AS passage, total
