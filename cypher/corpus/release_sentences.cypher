// Returns those that nothing else holds. One that an imported graph cites leaves the search index,
// and remembers its file for an erase.
UNWIND $drafts AS key
MATCH (draft:Draft {kg_key: key})-[edge:CONTAINS]->(sentence)
WITH draft.path AS path, edge, sentence LIMIT $limit
DELETE edge
WITH path, sentence, NOT EXISTS { (sentence)<-[:CONTAINS]-() } AS free
FOREACH (_ IN CASE WHEN free AND EXISTS { (sentence)<-[:SUPPORTED_BY]-() } THEN [1] END |
  SET sentence += $unset, sentence.removed_from = path
)
RETURN count(*) AS released, collect(DISTINCT CASE WHEN free THEN sentence.kg_key END) AS keys
