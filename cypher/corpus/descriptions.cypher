MATCH (:Corpus {kg_key: $corpus})-[:HAS_DOCUMENT]->(d:Document)
RETURN d.kg_key AS key, d.edition AS edition, d.path AS path, d.source AS source,
       d.uploaded IS NOT NULL AS uploaded, coalesce(d.title, '') AS title,
       d.date AS date, d.date_from AS date_from,
       d.version AS version, d.version_from AS version_from,
       [name IN coalesce(d.fields, []) | [name, d[name]]] AS fields,
       [(d)-[edge:SUPERSEDES]->(older:Document) | [older.kg_key, edge.score]] AS supersedes,
       coalesce(d.sketch, []) AS sketch, coalesce(d.targets, []) AS targets,
       coalesce(d.anchors, []) AS anchors, d.outlined IS NOT NULL AS outlined, d.linked AS linked
