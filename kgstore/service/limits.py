"""The service's limits. docs/service.md lists them."""

BODY_BYTES = 1_000_000
UPLOAD_BYTES = 100_000_000
BATCH = 64
EXTRACT_CHARACTERS = 20_000
ROWS = 10_000
ROWS_BYTES = 20_000_000
READERS = 64
"""Requests that may be under way, besides those that wait for a model."""
WRITERS = 4
"""Questions that a language model may be answering at once."""
RETRY_SECONDS = 5
CLOSING_SECONDS = 20
ALIVE = "/alive"
"""The path that is answered at once, whatever else waits."""
