// The documents that have any of these words in their name or opening, or that have other versions.
MATCH (:Corpus {kg_key: $corpus})-[:HAS_DOCUMENT]->(d:Document)
WITH d, [word IN $words WHERE d.words CONTAINS word] AS name,
     [word IN $names WHERE d.opening CONTAINS word] AS opening
WHERE name <> [] OR opening <> [] OR EXISTS { (d)-[:SUPERSEDES]-() }
RETURN d.kg_key AS key, d.source AS source, d.version AS version, d.date AS date, name, opening,
       [(d)-[:SUPERSEDES]->(older:Document) | older.kg_key] AS older
