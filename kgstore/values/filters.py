"""Which of a corpus's passages a question is asked of."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypedDict

from kgstore.core import limits
from kgstore.core.errors import InputError
from kgstore.values.fields import field_name


class Narrowing(TypedDict, total=False):
    """Filters, as keyword arguments."""

    source: str | Sequence[str]
    where: Mapping[str, str]
    since: str | None
    until: str | None


def plain_pattern(source: str) -> str:
    """As documents are named: with forward slashes, and none at either end."""
    return source.replace("\\", "/").removeprefix("./").strip("/")


class Filters(NamedTuple):
    source: tuple[str, ...] = ()
    """Patterns, of which a document's name must match one."""
    where: tuple[tuple[str, str], ...] = ()
    since: str | None = None
    until: str | None = None

    @classmethod
    def of(
        cls, source: str | Sequence[str], where: Mapping[str, Any], since: Any, until: Any
    ) -> "Filters":
        patterns = [source] if isinstance(source, str) else source
        if not isinstance(patterns, Sequence) or not isinstance(where, Mapping):
            raise InputError('give `source` as text, and `where` as in {"team": "ops"}')
        if len(patterns) + len(where) > limits.FIELDS:
            raise InputError(f"there are more filters than the limit of {limits.FIELDS}")
        pairs = [(name, str(value).strip()) for name, value in where.items()]
        dates = [None if date is None else str(date).strip() or None for date in (since, until)]
        for text in (*patterns, *(part for pair in pairs for part in pair), *filter(None, dates)):
            limits.check_text("filter", text, limits.FIELD_CHARACTERS)
        named = sorted((field_name(name), value) for name, value in pairs)
        return cls(tuple(sorted(filter(None, map(str.strip, patterns)))), tuple(named), *dates)

    def __bool__(self) -> bool:
        return any(self)

    def __str__(self) -> str:
        parts = [f"source {pattern}" for pattern in self.source] + list(map("=".join, self.where))
        dates = {"since": self.since, "until": self.until}
        return ", ".join(parts + [f"{name} {date}" for name, date in dates.items() if date])
