"""Filters that come from two places, such as a record and the command line."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from kgstore.core.errors import InputError
from kgstore.language.dates import checked_date
from kgstore.values.filters import Filters, plain_pattern


def checked(filters: Filters) -> Filters:
    """With its dates as 2025-03-14. A bad one is refused here, before any work is done."""
    return filters._replace(
        since=checked_date("since", filters.since), until=checked_date("until", filters.until)
    )


def both(one: Filters, other: Filters) -> Filters:
    """Those that let through only what both do."""
    one, other = checked(one), checked(other)
    where = dict(one.where)
    for name, value in other.where:
        if where.setdefault(name, value).casefold() != value.casefold():
            raise InputError(
                f"{name}={where[name]} and {name}={value} cannot both be applied. Leave one out"
            )
    since = max(filter(None, (one.since, other.since)), default=None)
    # A year ends after each of its months.
    until = min(filter(None, (one.until, other.until)), key=lambda date: f"{date}~", default=None)
    return Filters(_narrower(one.source, other.source), tuple(sorted(where.items())), since, until)


def _narrower(one: tuple[str, ...], other: tuple[str, ...]) -> tuple[str, ...]:
    """Several patterns mean any of them, so one set must lie within the other."""
    if not (one and other):
        return one or other
    for narrow, wide in ((one, other), (other, one)):
        if all(_lies_within(pattern, wide) for pattern in narrow):
            return narrow
    raise InputError(
        f"the sources {', '.join(one)} and {', '.join(other)} cannot both be applied, since "
        "neither lies within the other. Leave one out, or give more of the path"
    )


def _lies_within(pattern: str, others: Sequence[str]) -> bool:
    return any(
        fnmatchcase(f"/{_parts(pattern)}/", f"*/{_parts(other).replace('[', '[[]')}/*")
        for other in others
        if "*" not in pattern or "?" not in other  # one character cannot stand for many
    )


def _parts(pattern: str) -> str:
    return plain_pattern(pattern).lower()
