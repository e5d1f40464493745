UNWIND $rows AS row
MERGE (term:Term {kg_key: row[0]})
ON CREATE SET term.text = row[1]
