"""Commonsense graphs: a COMET model infers, and scores the choices from each inference."""
