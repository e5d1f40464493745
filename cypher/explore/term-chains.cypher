// The shortest chains, of up to three facts, between two terms in the corpus.
// $from: term
// $to: term
// $corpus: text = default
// $limit: integer = 10
MATCH (first:Term {text: $from}), (last:Term {text: $to})
MATCH ALL SHORTEST (first)
  (()<-[:SUBJ|OBJ|TIME|LOC]-(fact:Predicate)-[:SUBJ|OBJ|TIME|LOC]->(link:Term)
   WHERE EXISTS { (fact)<-[:STATES]-(:Sentence {corpus: $corpus}) }
     // A pronoun is another thing in each sentence.
     AND NOT link.text IN ['it', 'they', 'them', 'this', 'that', 'these', 'which', 'we', 'you', 'he']
  ){1,3} (last)
RETURN [node IN fact | node.tuple] AS facts, [node IN link | node.text][..-1] AS through,
       [node IN fact | head([(s)-[:STATES]->(node) | s.source + ':' + s.line])] AS sources
LIMIT $limit
