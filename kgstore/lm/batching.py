"""Batches for encoders."""

from collections.abc import Iterator, Sequence, Sized

_BATCH_TOKENS = 2048


def by_length(rows: Sequence[Sized]) -> Iterator[list[int]]:
    """The rows' places, in batches of like length, so that little is padding."""
    waiting = sorted(range(len(rows)), key=lambda place: -len(rows[place]))
    first = 0
    while first < len(waiting):
        batch = waiting[first : first + max(1, _BATCH_TOKENS // len(rows[waiting[first]]))]
        yield batch
        first += len(batch)
