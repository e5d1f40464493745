UNWIND $keys AS key
MATCH (mark:Mark {kg_key: key})
RETURN key, mark.right AS right
