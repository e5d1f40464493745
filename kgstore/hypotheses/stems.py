"""Taking a question's stem apart, before any choice is put into it."""

import re
from dataclasses import dataclass
from functools import lru_cache

from kgstore.documents import sentences
from kgstore.hypotheses.polarity import stated_positively
from kgstore.values.question import Question

BLANK = re.compile(r"_{2,}")


@dataclass(frozen=True)
class Stem:
    lead: str
    """The sentences that set the scene."""
    asking: str
    """The sentence that asks, in the positive."""
    negated: bool

    @property
    def text(self) -> str:
        return f"{self.lead} {self.asking}".strip()


def stem_of(question: Question) -> Stem:
    return read_stem(f"{question.context} {question.question}".strip())


@lru_cache(1024)
def read_stem(stem: str) -> Stem:
    parts = sentences.split(stem) or [stem]
    marked = [n for n, part in enumerate(parts) if "?" in part or BLANK.search(part)]
    place = marked[-1] if marked else len(parts) - 1
    asking = parts.pop(place)
    positive = stated_positively(asking)
    return Stem(" ".join(parts), positive or asking, positive is not None)
