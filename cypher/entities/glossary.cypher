MATCH (glossary:Glossary {kg_key: $key})
RETURN glossary.rows AS rows
