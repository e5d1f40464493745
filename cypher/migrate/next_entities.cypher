// Types some entities, until they are extracted again. An acronym's edge now says whose it is.
MATCH (entity:Entity) WHERE entity.kg_key > $after
WITH entity ORDER BY entity.kg_key LIMIT $limit
SET entity.type = coalesce(entity.type, 'other')
WITH entity, [(entity)<-[edge:MENTIONS|DESCRIBES]-()
              WHERE edge.short =~ '[A-Z][A-Z0-9]+' AND edge.short <> entity.form
                AND edge.name IS NULL | edge] AS moved
FOREACH (edge IN moved | SET edge.name = edge.short, edge.reason = 'definition')
RETURN entity {.kg_key, .corpus, .backend} AS entity, [edge IN moved | edge.short] AS acronyms
ORDER BY entity.kg_key
