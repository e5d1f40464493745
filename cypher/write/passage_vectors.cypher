MATCH (corpus:Corpus {kg_key: $corpus})
SET corpus.dimensions = $size
WITH CASE WHEN corpus.indexed IS NULL THEN 'Passage' ELSE $label END AS label
UNWIND $rows AS row
MATCH (passage:Passage {kg_key: row[0]})
SET passage.encoder = $encoder, passage.words = row[2], passage.length = row[3], passage:$(label)
WITH row, passage
CALL db.create.setNodeVectorProperty(passage, 'vector', row[1])
