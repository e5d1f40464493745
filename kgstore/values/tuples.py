"""Open IE tuples as plain values."""

from typing import Any, NamedTuple

ROLES = ("SUBJ", "OBJ", "TIME", "LOC")


class Argument(NamedTuple):
    role: str
    """One of ROLES."""
    text: str
    """As the sentence has it: "in the leaves"."""
    term: str
    """What it shares with other sentences: "leaf"."""


class Extraction(NamedTuple):
    predicate: str
    arguments: tuple[Argument, ...]
    """The subject first."""
    confidence: float

    @property
    def text(self) -> str:
        first, *rest = [argument.text for argument in self.arguments] or [""]
        return f"({'; '.join([first, self.predicate, *rest])})"

    def record(self, sentence: str) -> dict[str, Any]:
        """What `kgstore extract --json` prints."""
        arguments = [argument._asdict() for argument in self.arguments]
        return {"sentence": sentence, **self._asdict(), "arguments": arguments}

    @classmethod
    def of(cls, record: dict[str, Any]) -> "Extraction":
        arguments = tuple(Argument(**argument) for argument in record["arguments"])
        return cls(record["predicate"], arguments, record["confidence"])
