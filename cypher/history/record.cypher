OPTIONAL MATCH (corpus:Corpus {kg_key: $corpus_key})
UNWIND $subjects AS subject
// A graph that was the owner's for want of any record stays the owner's too.
CALL (subject) {
  MATCH (:Question|Graph {kg_key: subject})-[:HAS_GRAPH*0..1]->(graph:Graph)
  WHERE $person <> '' AND coalesce(graph.corpus, $corpus) = $corpus AND NOT EXISTS {
    MATCH (other:Asking {subject: subject}) WHERE other.corpus = coalesce(graph.corpus, other.corpus)
  }
  WITH graph, coalesce(graph.corpus, '') AS name ORDER BY graph.built_at
  MERGE (kept:Asking {kg_key: subject + '//' + name})
  SET kept += {
    subject: subject, person: '', corpus: name, at: graph.built_at, version: graph.corpus_version
  }
}
MERGE (asking:Asking {kg_key: subject + '/' + $person + '/' + $corpus})
ON CREATE SET asking += {subject: subject, person: $person, corpus: $corpus, at: timestamp()}
SET asking.version = corpus.version
