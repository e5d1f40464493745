"""A corpus's names as the rules for merging see them, and the names around some mentions."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

from kgstore.language.matching import Key
from kgstore.values.entities import Link, Name

_PASSAGES_COMPARED = 60


class Directory(Protocol):
    """It remembers what it has fetched, so ask for many at once, early."""

    def names(self, forms: Iterable[str]) -> list[Name]: ...

    def under(self, keys: Iterable[Key]) -> list[str]:
        """The forms of the proper names that these keys lead to."""

    def links(self, forms: Iterable[str]) -> list[Link]: ...

    def definitions(self, forms: Iterable[str]) -> list[Link]: ...

    def names_in(self, passages: Iterable[str]) -> set[str]: ...


class Meaning(NamedTuple):
    """The form of an entity, and why a mention of another form leads to it."""

    form: str
    reason: str | None = None


class Uses:
    """Some mentions, and their surroundings."""

    def __init__(self, directory: Directory, links: Sequence[Link]) -> None:
        self._directory, self.links = directory, links

    @cached_property
    def by_scope(self) -> dict[str, "Uses"]:
        scopes: dict[str, list[Link]] = defaultdict(list)
        for link in self.links:
            scopes[link.scope].append(link)
        return {scope: Uses(self._directory, own) for scope, own in scopes.items()}

    @cached_property
    def around(self) -> set[str]:
        """The forms of the other names in their passages."""
        passages = sorted({link.passage for link in self.links})[:_PASSAGES_COMPARED]
        return self._directory.names_in(passages) - {link.mention.form for link in self.links}

    @cached_property
    def _initialisms(self) -> set[str]:
        return {"".join(w[0] for w in form.split()).upper() for form in self.around if " " in form}

    def within(self, scopes: Iterable[str]) -> "Uses":
        found = filter(None, map(self.by_scope.get, scopes))
        return Uses(self._directory, [link for own in found for link in own.links])

    def shared(self, other: "Uses") -> int:
        """How many names are around both."""
        abbreviated = (self.around & other._initialisms) | (other.around & self._initialisms)
        return len((self.around & other.around) | abbreviated)

    def are_familiar(self, other: "Uses", most: int) -> bool:
        """They are in one text, or have names around them in common, as far as they have any."""
        if not self.by_scope.keys().isdisjoint(other.by_scope.keys()):
            return True
        return self.shared(other) >= min(most, len(self.around) // 3, len(other.around) // 3)
