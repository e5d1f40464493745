UNWIND $keys AS key
MATCH (:Graph {kg_key: key})-[:ABOUT]->()
      -[hops:X_INTENT|X_NEED|X_ATTR|X_EFFECT|X_REACT|X_WANT|O_EFFECT|O_REACT|O_WANT*]->(node)
RETURN key, [hop IN hops | {relation: endNode(hop).relation, text: endNode(hop).text}] AS steps,
       reduce(total = 0.0, hop IN hops | total + hop.score) AS score
ORDER BY size(hops), score DESC
