"""Plain, immutable values: what callers give and get, and what builders give the store."""
