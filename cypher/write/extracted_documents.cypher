// Marks the documents whose passages are all done, so that they need not be read again.
MATCH (corpus:Corpus {kg_key: $corpus})
REMOVE corpus.extracted_by
WITH corpus
UNWIND $rows AS row
MATCH (document:Document {kg_key: row[0]})
WHERE document.edition = row[1] AND document.sentences = COUNT {
  (document)-[:HAS_PASSAGE]->(passage)-[:HAS_SENTENCE]->()
  WHERE passage.extracted_by = $versions[1] AND passage.encoder = $versions[2]
}
SET document.extracted_by = $versions, document.words = row[2],
    document.opening = left(reduce(text = '', words IN COLLECT {
      MATCH (document)-[holds:HAS_PASSAGE]->(passage) WHERE holds.position < 2 AND passage.record IS NULL
      RETURN passage.words ORDER BY holds.position
    } | text + words), 1500)
