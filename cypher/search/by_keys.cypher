// The passages that have these keys, or whose documents do.
UNWIND $keys AS key
CALL (key) {
  MATCH (passage:Passage {kg_key: key}) RETURN passage
  UNION
  MATCH (:Document {kg_key: key})-[:HAS_PASSAGE]->(passage) RETURN passage
}
WITH passage WHERE $label IN labels(passage)
WITH passage LIMIT $depth
WITH collect(passage) AS found
// include search/parts/candidates
