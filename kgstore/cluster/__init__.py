"""Building on a Ray cluster: each worker is a pipeline of its own, and all write to one Neo4j."""
