"""kgstore's Cypher, as files."""
