"""Open information extraction: sentences to tuples."""
