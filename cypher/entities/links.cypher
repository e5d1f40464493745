UNWIND $keys AS key
MATCH (name:Name {kg_key: key})
// include entities/parts/name_edges
RETURN elementId(edge) AS element, end.form AS form, properties(edge) AS properties,
       CASE WHEN owner:Sentence THEN owner.kg_key END AS sentence,
       head([(owner)<-[:CONTAINS|HAS_PASSAGE]-(document:Document) | document.source]) AS source
