// For each list of forms, the entities that go by the first of them that any does.
UNWIND range(0, size($names) - 1) AS n
CALL (n) {
  WITH $names[n] AS forms
  // include explore/parts/named_entity
  RETURN entity
}
WITH * ORDER BY n, COUNT { (entity)<-[:MENTIONS]-() } DESC, entity.form
RETURN n, entity {.kg_key, .form, .name, .type, .aliases, .counts} AS entity
