// The commonest inferences for a relation.
// $relation: text = xReact  ATOMIC's name for it, or the edge type.
// $limit: integer = 20
MATCH (inference:Inference)
WHERE inference.kg_key IS NOT NULL
  AND toLower(inference.relation) = toLower(replace($relation, '_', ''))
RETURN toLower(inference.tail) AS inference, count(*) AS times
ORDER BY times DESC, inference LIMIT $limit
