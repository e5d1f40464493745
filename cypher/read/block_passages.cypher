MATCH (:Sentence {block: $block})<-[:HAS_SENTENCE]-(passage)<-[holds:HAS_PASSAGE]-(:Document)
RETURN DISTINCT passage.kg_key AS key, holds.position AS position ORDER BY position LIMIT $limit
