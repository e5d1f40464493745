// With Elasticsearch, a retrieved sentence is in Neo4j without its document.
MATCH (sentence:Sentence {corpus: $name})
WHERE sentence.extracted_by IS NOT NULL AND sentence.kg_key IS NOT NULL
  AND ($backend <> 'neo4j' OR EXISTS { (sentence)<-[:CONTAINS]-() })
RETURN count(sentence) AS extracted
