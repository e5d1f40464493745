// Marks those of these documents that can have their sections now.
UNWIND $keys AS key
MATCH (corpus:Corpus)-[:HAS_DOCUMENT]->(d:Document {kg_key: key})
WHERE d.outlined IS NULL
  AND (corpus.backend = 'neo4j' OR d.sentences = COUNT { (d)-[:HAS_PASSAGE]->()-[:HAS_SENTENCE]->() })
SET d.outlined = true
WITH corpus, d WHERE EXISTS { (d)-[:HAS_PASSAGE]->(passage) WHERE passage.heading <> '' }
RETURN corpus.name AS corpus, collect([d.kg_key, d.path, d.wording, d.date]) AS documents
