// Of each passage: the date of its record, section or document, and its document's version.
UNWIND $keys AS key
MATCH (passage:Passage {kg_key: key})<-[holds:HAS_PASSAGE]-(document:Document)
USING INDEX SEEK passage:Passage(kg_key)
RETURN key, coalesce(passage.date, holds.date, document.date) AS date, document.version AS version
