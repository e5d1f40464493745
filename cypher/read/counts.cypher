MATCH (node:Question|Answer|Graph|Context|Inference|Corpus|Document|Sentence|Hypothesis|Predicate|Term
           |Section|Passage|Entity|Name|Glossary|Reading|Excerpt)
WHERE node.kg_key IS NOT NULL
RETURN 'node' AS element, labels(node)[0] AS name, count(*) AS count
UNION ALL
MATCH (node:Question|Graph|Context|Inference|Corpus|Document|Sentence|Hypothesis|Predicate|Term
           |Section|Passage|Name|Reading|Excerpt)-[edge]->()
WHERE node.kg_key IS NOT NULL
RETURN 'relationship' AS element, type(edge) AS name, count(*) AS count
