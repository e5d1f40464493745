"""The programs kgstore installs and runs: Java, jars and the managed Neo4j."""
