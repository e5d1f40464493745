UNWIND $rows AS row
MERGE (entity:Entity {kg_key: row.kg_key})
ON CREATE SET entity.form = row.form, entity.corpus = $corpus, entity.backend = $backend
SET entity += row {.name, .aliases, .counts, .votes}
WITH entity, row WHERE coalesce(entity.type, '') <> row.type
REMOVE entity:PersonEntity:OrganisationEntity:PlaceEntity:ProductEntity
SET entity.type = row.type, entity:$(row.labels)
