UNWIND $graphs AS row
MATCH (question:Question {kg_key: row.question})
CREATE (question)-[:HAS_GRAPH]->(graph:Graph)
SET graph = row.graph, graph.built_at = timestamp()
WITH row, question, graph
MATCH (question)-[:HAS_CHOICE]->(answer:Answer)
WITH graph, answer, row.hypotheses[answer.position] AS claim
CREATE (graph)-[:TESTS]->(hypothesis:Hypothesis)-[edge:CLAIMS]->(answer)
SET hypothesis = claim.properties, edge = claim.scores
WITH hypothesis, claim
UNWIND range(1, size(claim.supports)) AS rank
WITH hypothesis, rank, claim.supports[rank - 1] AS support
MATCH (sentence:Sentence {kg_key: support.sentence})
CREATE (hypothesis)-[:SUPPORTED_BY {
  rank: rank, score: support.score, similarity: support.similarity, evidence: support.evidence,
  hop: support.hop
}]->(sentence)
