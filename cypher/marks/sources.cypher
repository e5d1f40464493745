// The names of the files that a corpus's marks quote.
MATCH (mark:Mark {corpus: $corpus}) WHERE mark.kg_key IS NOT NULL
UNWIND mark.sources AS source
RETURN DISTINCT source
