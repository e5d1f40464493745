MATCH (corpus:Corpus {kg_key: $corpus})
UNWIND $rows AS row
REMOVE corpus.extracted_by
WITH corpus, row
MATCH (draft:Draft {kg_key: row.edition})
REMOVE draft:Draft
SET draft = row, draft:Document
CREATE (corpus)-[:HAS_DOCUMENT]->(draft)
