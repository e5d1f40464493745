// The entities that go by these forms, and the other names that lead to them.
UNWIND $forms AS own
CALL (own) {
  WITH [own] AS forms
  // include explore/parts/named_entity
  RETURN entity
}
RETURN DISTINCT entity.form AS form, [(name:Name)-[:MEANS]->(entity) | name.form] AS names
