WITH * WHERE passage.length IS NOT NULL
WITH *, [passage.kg_key, passage.encoder, document.kg_key, coalesce(document.words, ''), date] AS listed
