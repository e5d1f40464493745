// Whoever is resolving this corpus's names outside the lock must begin again.
CALL () {
  MATCH (corpus:Corpus {kg_key: $corpus}) WHERE corpus.settler IS NOT NULL
  REMOVE corpus.settler
}
CALL () {
  UNWIND $known AS key
  MATCH (name:Name {kg_key: key})
  SET name:UncountedName
}
UNWIND $rows AS row
MERGE (name:Name {kg_key: row.kg_key})
ON CREATE SET name = row
SET name:UncountedName
