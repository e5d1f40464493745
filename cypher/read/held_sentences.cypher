// Those of these sentences that a document holds.
UNWIND $keys AS key
MATCH (sentence:Sentence {kg_key: key}) WHERE EXISTS { (sentence)<-[:CONTAINS]-(:Document) }
RETURN key
