// Format 2 had one encoder.
MATCH (corpus:Corpus) WHERE corpus.kg_key IS NOT NULL AND corpus.encoder IS NULL
  AND EXISTS { (corpus)-[:HAS_DOCUMENT]->()-[:HAS_PASSAGE]->(passage) WHERE passage.vector IS NOT NULL }
SET corpus.encoder = 'sentence-transformers/all-MiniLM-L6-v2', corpus.dimensions = 384
