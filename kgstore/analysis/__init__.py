"""For analysts: explanations, named queries, and taking graphs away."""
