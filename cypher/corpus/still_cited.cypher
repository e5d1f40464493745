// By file, the graphs that cite sentences which are not in this corpus. Those that format 2 left
// so are marked as withdrawn.
MATCH (graph:Graph {corpus: $name}) WHERE graph.withdrawn OR ($imported AND graph.imported)
WITH graph WHERE $imported OR graph.imported IS NULL
MATCH (graph)-[:TESTS|READS]->()-[:SUPPORTED_BY]->(sentence)
WHERE NOT EXISTS { (sentence)<-[:CONTAINS]-(:Document) }
RETURN sentence.removed_from AS path, sentence.source AS source,
       collect(DISTINCT graph {.built_at, key: graph.kg_key}) AS graphs
