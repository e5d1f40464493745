CALL () {
  UNWIND $known AS key
  MATCH (name:Name {kg_key: key})
  SET name:UnsettledName
}
UNWIND $rows AS row
MERGE (name:Name {kg_key: row.kg_key})
ON CREATE SET name = row
SET name:UnsettledName
