// A document's sections in order, with their dates, and the links that lead to each.
// $source: text  As `corpus list` has it.
// $corpus: text = default
MATCH (:Corpus {name: $corpus, backend: $backend})-[:HAS_DOCUMENT]->(:Document {source: $source})
      -[down:HAS_SECTION*]->(section)
RETURN size(down) AS level, section.heading AS heading, section.date AS date,
       COUNT { (section)-[:HOLDS]->() } AS passages, COUNT { (section)<-[:LINKS_TO]-() } AS links
ORDER BY section.position
