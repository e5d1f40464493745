"""The KG² module: embeds the nodes of stored science graphs."""
