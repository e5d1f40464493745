// Some of the names that are counted and not settled. The caller becomes their $settler.
CALL () {
  MATCH (corpus:Corpus {kg_key: $corpus}) WHERE corpus.settler IS NOT NULL OR $settler <> ''
  SET corpus.settler = nullIf($settler, '')
}
MATCH (name:UnsettledName) WHERE name.kg_key STARTS WITH $home
WITH name LIMIT $limit
RETURN collect(
  // include entities/parts/name
) AS names
