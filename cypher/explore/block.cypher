// The whole list, procedure, table or listing at a citation, in order. A table's cells are data.
// $source: text  As the citation has it.
// $line: integer
// $corpus: text = default
MATCH (:Corpus {name: $corpus, backend: $backend})-[:HAS_DOCUMENT]->(document:Document {source: $source})
MATCH (document)-[:CONTAINS]->(cited {line: $line}) WHERE cited.block IS NOT NULL
WITH DISTINCT document, cited.block AS block
MATCH (s:Sentence {block: block})<-[order:HAS_SENTENCE]-()<-[place:HAS_PASSAGE]-(document)
RETURN s.page AS page, s.line AS line, s.form AS form, s.depth AS depth, s.marker AS marker,
       coalesce(s.original, s.text) AS quote, s.caption AS caption, s.unit AS unit,
       s.section AS section, s.columns AS columns, s.cells AS cells
ORDER BY place.position, order.position
