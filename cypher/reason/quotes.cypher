// The sentences to quote when no answer is sure, the likeliest first. There are none unless the
// best passage is on the question's topic.
MATCH (:Graph {kg_key: $graph})-[:READS]->(excerpt)
WITH excerpt, excerpt[CASE $method WHEN 'direct' THEN 'direct' ELSE 'own' END] AS share
WHERE share > 0
MATCH (excerpt)-[edge:SUPPORTED_BY]->(sentence) WHERE edge.overlap IS NOT NULL
WITH excerpt, edge, size(coalesce(sentence.original, sentence.text)) AS size,
     exp(reduce(total = $quote.share * log(share), n IN keys($quote) |
       total + $quote[n] * coalesce(edge[n], 0))) AS weight
ORDER BY weight DESC, excerpt.kg_key, edge.position
WITH collect({excerpt: excerpt.kg_key, position: edge.position, size: size, weight: weight}) AS all,
     sum(weight) AS total, max(reduce(odds = $topic.bias, n IN keys($topic) |
       odds + $topic[n] * coalesce(excerpt[n], 0))) AS odds
WHERE odds > 0
UNWIND reduce(taken = {quotes: [], weight: 0.0, size: 0}, next IN all | CASE
  WHEN taken.weight >= $enough * total THEN taken
  WHEN taken.size > 0 AND taken.size + next.size > $characters
    THEN taken {.*, weight: taken.weight + next.weight}
  ELSE {
    quotes: taken.quotes + next, weight: taken.weight + next.weight, size: taken.size + next.size + 1
  }
END).quotes AS quote
RETURN quote.excerpt AS excerpt, quote.position AS position, quote.weight / total AS probability,
       quote.weight >= $notable * total AS notable
