// A corpus's main people, bodies, places and products, and sentences that join them, for Browser.
// $corpus: text = default
// $limit: integer = 25
// Needs entities.
MATCH (entity:PersonEntity|OrganisationEntity|PlaceEntity|ProductEntity)
WHERE entity.corpus = $corpus AND entity.backend = $backend
WITH entity ORDER BY COUNT { (entity)<-[:MENTIONS]-() } DESC, entity.name LIMIT $limit
WITH collect(entity) AS main
UNWIND range(0, size(main) - 1) AS rank
WITH main, rank, main[rank] AS entity
// Each is joined to the two above it that it is most often named with, by their shortest sentence.
RETURN entity, COLLECT {
  MATCH path = (entity)<-[:MENTIONS]-(sentence)-[:MENTIONS]->(other)
  WHERE other IN main[..rank] AND EXISTS { (sentence)<-[:CONTAINS]-(:Document) }
  WITH other, path ORDER BY size(sentence.text), sentence.kg_key
  WITH other, count(*) AS together, head(collect(path)) AS path
  RETURN path ORDER BY together DESC, other.name LIMIT 2
} AS paths
