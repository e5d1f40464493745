"""The only code that talks to Neo4j. Its queries are the files in cypher/."""
