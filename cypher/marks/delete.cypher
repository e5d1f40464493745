MATCH (mark:Mark {kg_key: $key, corpus: $corpus}) WHERE mark.person = coalesce($person, mark.person)
DETACH DELETE mark
RETURN count(*) AS deleted
