"""Questions, and the files they come in."""
