// Those of these sentences that this extractor has read.
UNWIND $keys AS key
MATCH (sentence:Sentence {kg_key: key})
WHERE $extractor IN sentence.extracted_by
RETURN key
