"""Finding the sentences that support a hypothesis."""
