// A row is a block and a prefix, or 'form' and a whole key.
UNWIND range(0, size($rows) - 1) AS n
WITH n, $rows[n][0] AS block, $rows[n][1] AS text
CALL (block, text) {
  WITH text WHERE block = 'form' MATCH (name:Name {kg_key: text}) RETURN name
  UNION ALL
  WITH text WHERE block = 'head' MATCH (name:Name) WHERE name.head STARTS WITH text RETURN name
  UNION ALL
  WITH text WHERE block = 'tail' MATCH (name:Name) WHERE name.tail STARTS WITH text RETURN name
  UNION ALL
  WITH text WHERE block = 'initials' MATCH (name:Name {initials: text}) RETURN name
  UNION ALL
  WITH text WHERE block = 'letters' MATCH (name:Name {letters: text}) RETURN name
}
WITH n, name WHERE name.mentions > 0
RETURN n, name {
  .form, .mentions, .proper, .votes, .roles, .sure, .firm, .shorts, .defines,
  moved: COUNT { (name)-[:MEANS]->() } > 0
} AS name
