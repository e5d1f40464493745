"""Mentions, names and entities as plain values."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kgstore.core.errors import InputError

PERSON, ORGANISATION, PLACE, PRODUCT, OTHER = TYPES = (
    "person",
    "organisation",
    "place",
    "product",
    "other",
)
LOOSE = 0.3
"""The score of a mention that may be a name, or only a part of one."""
UNREAD = ""
"""In place of a type, for a proper name that the recogniser has not read."""
LABELS = {kind: f"{kind.capitalize()}Entity" for kind in TYPES if kind != OTHER}
"""An entity's second label, by which Browser colours it."""
EVERYDAY_ACRONYMS = {
    "US": "united state",
    "USA": "united state",
    "UK": "united kingdom",
    "UN": "united nation",
    "EU": "european union",
}
"""The forms that these stand for where no text says otherwise."""


class Mention(NamedTuple):
    text: str
    """The spelling: "Dr. Mira Okafor"."""
    form: str
    """What the spellings of its name share: "mira okafor"."""
    score: float
    """In a sentence, how surely it is a name. Of a passage, how surely that is about it."""
    short: str | None = None
    """The spelling's own form, if its passage has the longer name that it is short for."""
    defines: str | None = None
    """The form of the acronym, handle or term that the sentence defines as this name."""
    type: str | None = None
    """What a proper name is here. A term or an identifier has none."""
    role: str | None = None
    """What the sentence says that a person is: "violinist"."""
    stands_for: str | None = None
    """If the text is a pronoun or the like, the name to read in its place; "" while none is."""

    @property
    def is_proper(self) -> bool:
        """A name, and not a term or a loose run of capitalised words."""
        return self.type is not None and (self.score > LOOSE or " " not in self.form)


class Name(NamedTuple):
    """All the mentions of one form in a corpus."""

    form: str
    mentions: int
    proper: bool = False
    """Whether any is more than a plain term."""
    votes: Sequence[int] = ()
    """For each of TYPES."""
    roles: int = 0
    sure: bool = False
    """Whether any is a whole name, and not just a run of capitalised words."""
    firm: bool = False
    """Whether any ends in a legal form, such as Ltd."""
    shorts: Sequence[str] = ()
    defines: Sequence[str] = ()
    moved: bool = False
    """Whether any leads to an entity of another form."""

    @property
    def type(self) -> str:
        return ORGANISATION if self.firm else pooled(self.votes)


class Link(NamedTuple):
    """An edge to an entity: from a sentence, or with no sentence from the passage."""

    passage: str
    sentence: str | None
    mention: Mention
    scope: str
    """The document, or the JSON Lines record, within which a name has one meaning."""
    term: str | None = None
    """The key of a term of the sentence's tuples that is this mention."""
    target: str | None = None
    """The form of its entity, where that is not the mention's own."""
    reason: str | None = None
    source: str = ""
    element: str = ""
    """Once it is stored: its document's name, and Neo4j's id for it."""

    @property
    def entity(self) -> str:
        return self.target or self.mention.form


class Correction(NamedTuple):
    """What a user says of a name."""

    name: str
    entity: str = ""
    """The entity that it stands for: its own name if it stands alone."""
    type: str = ""
    source: str = ""
    """If given, `entity` holds only in the document of this name."""


def pooled(votes: Sequence[int]) -> str:
    """The commonest type. A sentence with no clue gives `other`, so that counts half."""
    weights = [count / (1 + (kind == OTHER)) for kind, count in zip(TYPES, votes, strict=False)]
    return TYPES[weights.index(max(weights))] if any(weights) else OTHER


def ballot(counts: Mapping[str | None, int]) -> list[int]:
    return [counts.get(name, 0) for name in TYPES]


def checked_type(typed: str) -> str:
    kind = typed.strip().lower().replace("ization", "isation")
    if kind not in TYPES:
        raise InputError(f"{typed[:40]!r} is no type. Give one of: {', '.join(TYPES)}.")
    return kind
