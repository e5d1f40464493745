// The others lose the assistant's turns, since it is not known which files those quote.
MATCH (mark:Mark {corpus: $corpus}) WHERE mark.kg_key IS NOT NULL
REMOVE mark.conversation
WITH mark WHERE any(source IN mark.sources WHERE source IN $sources)
DETACH DELETE mark
