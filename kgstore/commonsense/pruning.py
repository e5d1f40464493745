"""The paper's pruning rules 1 to 5 (its Appendix A)."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from kgstore.commonsense.names import mentions
from kgstore.language import english
from kgstore.values.relations import Relation


class Candidate(NamedTuple):
    tail: str
    score: float
    """Eq. 4: the mean log-probability of its tokens."""


def prune(
    candidates: Iterable[Candidate], relation: Relation, second_person: str | None
) -> list[Candidate]:
    """What is kept of one situation's candidates along one relation, best first."""
    kept: dict[tuple[str, ...], Candidate] = {}
    for candidate in sorted(candidates, key=lambda candidate: -candidate.score):
        words = tuple(re.findall(r"\w+", candidate.tail.lower()))
        if words == ("none",):
            break  # rules 1 and 5: "none", and all that is less likely
        if not words or words in kept:
            continue  # rule 2: the same but for punctuation
        if relation.about_others and second_person and mentions(candidate.tail, second_person):
            continue  # rule 3
        if relation.name.endswith("Effect") and not any(map(english.can_be_verb, words)):
            continue  # rule 4
        kept[words] = candidate
    return list(kept.values())
