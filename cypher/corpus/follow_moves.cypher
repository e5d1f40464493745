// What graphs keep of a file's earlier versions moves with it, so that an erase finds it.
MATCH (graph:Graph {corpus: $name}) WHERE graph.withdrawn OR graph.imported
SET graph.quoted_paths = [path IN graph.quoted_paths | coalesce($moves[path], path)]
WITH graph
MATCH (graph)-[:TESTS|READS]->()-[:SUPPORTED_BY]->(sentence:Sentence)
WITH DISTINCT sentence WHERE $moves[sentence.removed_from] IS NOT NULL
SET sentence.removed_from = $moves[sentence.removed_from]
