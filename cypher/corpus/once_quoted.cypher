// By file, the withdrawn graphs whose answers quoted it.
MATCH (graph:Graph {corpus: $name}) WHERE graph.quoted_paths IS NOT NULL
UNWIND range(0, size(graph.quoted_paths) - 1) AS place
RETURN nullIf(graph.quoted_paths[place], '') AS path, graph.quoted_sources[place] AS source,
       collect(graph {.built_at, key: graph.kg_key}) AS graphs
