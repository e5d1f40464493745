MERGE (glossary:Glossary {kg_key: $key})
SET glossary += {corpus: $corpus, backend: $backend, rows: $rows}
WITH glossary WHERE $rows = '[]'
DELETE glossary
