// A person's askings. Among all of them are those whose request failed, and so has no graph.
CALL () {
  // include history/parts/own
  RETURN asking.kg_key AS asking, subject, corpus, true AS answered
  UNION
  MATCH (asking:Asking {person: $person})
  WHERE $id IS NULL AND asking.corpus IN coalesce($corpora, [asking.corpus])
  RETURN asking.kg_key AS asking, asking.subject AS subject, asking.corpus AS corpus, false AS answered
}
RETURN asking, subject, corpus, max(answered) AS answered
