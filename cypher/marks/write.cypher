MERGE (mark:Mark {kg_key: $mark.kg_key})
SET mark = $mark, mark.at = timestamp()
RETURN properties(mark) AS mark
