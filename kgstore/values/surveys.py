"""Questions over a whole corpus, which Cypher answers by counting, and their rows."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from kgstore.values.filters import Filters

SENTENCES, ENTITIES, DOCUMENTS, DATES = "timeline", "entities", "documents", "dates"
"""What the rows are. Each is a file in cypher/surveys/."""


class Condition(NamedTuple):
    """A sentence meets it by naming one of the entities, or by having one of the phrases."""

    label: str
    entities: Sequence[str] = ()
    """Their keys."""
    phrases: Sequence[Sequence[Sequence[str]]] = ()
    """Each is a run of words, and each word is the spellings that it may have."""


class Survey(NamedTuple):
    rows: str
    conditions: Sequence[Condition] = ()
    filters: Filters = Filters()
    types: Sequence[str] = ()
    """Of the entities that are listed. With none, any."""
    form: str = ".*"
    """A pattern for their forms."""
    verbs: Sequence[str] = ()
    """The spellings of what must be said of each."""
    strict: bool = False
    """Leave out what is dated too roughly to be surely within the filters."""


@dataclass(frozen=True)
class Table:
    rows: tuple[dict[str, Any], ...]
    """Each has a `quote`, with its `source`, `page`, `line` and `heading`."""
    total: int
    """Of all the rows, also those before an offset or past a limit."""
    counted: str
    """What the rows are, in words."""
    cypher: str
    """The query and its parameters, to paste into Browser."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
