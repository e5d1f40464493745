UNWIND $keys AS key
MATCH (name:Name {kg_key: key}) WHERE name.mentions > 0
RETURN collect(
  // include entities/parts/name
) AS names
