// Takes some of a document's sentences out of the corpus, and out of its search index.
MATCH (:Document {kg_key: $document})-[edge:CONTAINS]->(sentence)
WITH edge, sentence LIMIT $limit
DELETE edge
SET sentence += $unset
RETURN sentence.kg_key AS key
