"""Science graphs (KG²): hypotheses, their supporting sentences, and Open IE tuples."""
