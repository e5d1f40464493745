// Adds up the mentions of some names that have changed. Lists are sorted, so that no order of files shows.
MATCH (name:UncountedName) WHERE name.kg_key STARTS WITH $home
WITH name LIMIT $limit
CALL (name) {
  // include entities/parts/name_edges
  WITH edge ORDER BY edge.defines
  RETURN count(edge) AS mentions, collect(edge.type) AS types, count(edge.role) AS roles,
         count(CASE WHEN edge.type IS NOT NULL AND edge.score > 0.3 THEN 1 END) > 0 AS sure,
         count(CASE WHEN edge.type <> '' AND edge.text =~ $firm THEN 1 END) > 0 AS firm,
         collect(DISTINCT CASE WHEN edge.short <> name.form THEN edge.short END) AS shorts,
         collect(DISTINCT edge.defines) AS defines
}
REMOVE name:UncountedName
SET name:UnsettledName, name += {
  mentions: mentions, roles: roles, sure: sure, firm: firm, defines: defines,
  shorts: COLLECT { UNWIND shorts AS short RETURN short ORDER BY short },
  votes: [kind IN $types | size([own IN types WHERE own = kind])],
  proper: mentions > 0 AND (sure OR size(shorts) > 0 OR (size(types) > 0 AND NOT name.form CONTAINS ' ')
          OR name.form CONTAINS ' @' OR name.form =~ '[A-Z][A-Z0-9]+')
}
RETURN count(*) AS counted
