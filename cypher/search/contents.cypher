UNWIND $keys AS key
MATCH (passage:Passage {kg_key: key}) USING INDEX SEEK passage:Passage(kg_key)
RETURN key, passage.words AS words, CASE WHEN $vectors THEN passage.vector END AS vector
