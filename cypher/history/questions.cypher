// Some of a person's questions that have all of these $words, the last asked first.
// include history/parts/own
WITH * WHERE question IS NOT NULL OR graph.corpus IS NULL // or it is of a passage
WITH * ORDER BY graph.built_at DESC, graph.kg_key
WITH question, subject, graph.kind AS kind, graph.corpus AS home, collect(graph)[0] AS graph,
     max(corpus) AS corpus, max(coalesce(asking.at, graph.built_at)) AS at,
     max(asking.version) AS version
WITH *, coalesce(question.context, [(graph)-[:ABOUT]->(c) WHERE question IS NULL | c.text][0], '')
        AS context
WHERE all(word IN $words WHERE toLower(context + ' ' + coalesce(question.text, '')) CONTAINS toLower(word))
WITH * ORDER BY at DESC, graph.kg_key
WITH collect({
  graph: graph, question: question, subject: subject, corpus: corpus, at: at, version: version,
  context: context
}) AS rows
RETURN size(rows) AS total, COLLECT {
  UNWIND rows[$start..$end] AS row
  WITH row, row.graph AS graph, row.question AS question
  OPTIONAL MATCH (now:Corpus {name: graph.corpus, backend: $backend})
  RETURN {
    key: graph.kg_key, question_key: row.subject, id: coalesce(question.id, graph.kg_key),
    kind: graph.kind, corpus: nullIf(row.corpus, ''), question: coalesce(question.text, ''),
    context: row.context, history: question.history, filters: question.filters, asked_at: row.at,
    choices: COLLECT {
      MATCH (question)-[:HAS_CHOICE]->(answer) RETURN [answer.label, answer.text]
      ORDER BY answer.position
    },
    changed: graph.withdrawn IS NOT NULL
      OR coalesce(now.version <> graph.corpus_version OR now.version <> row.version, false)
  } ORDER BY row.at DESC, graph.kg_key
} AS page
