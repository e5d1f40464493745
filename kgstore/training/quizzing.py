"""Putting examples to the judge in each of the ways that questions reach it."""

import random

from kgstore.commonsense import phrasing
from kgstore.training.examples import Example
from kgstore.values.relations import PERSON

Ranked = list[tuple[str, str]]
"""The (premise, statement) of each of a question's choices, the right one first."""

_CONNECTIVES = {"isAfter": phrasing.CAUSE, "isBefore": phrasing.EFFECT}
_SHARE_ASKED = 0.8


def quizzed(example: Example) -> Ranked:
    """As the critic reads it, against its story; or as a choice of a question that has none."""
    relation, story = example.relation, phrasing.as_sentence(example.situation)
    tails = (example.true[0], *example.false)
    stated = [phrasing.claim(tail, relation, example.person) for tail in tails]
    if relation.about != PERSON and random.Random(repr(example)).random() < _SHARE_ASKED:
        if connective := _CONNECTIVES.get(relation.name):
            return [(story, phrasing.as_sentence(f"{connective} {tail}")) for tail in tails]
        if head := phrasing.capitalized(example.person):
            return [("", text.replace("This ", f"{head} ", 1)) for text in stated]
    return [(story, text) for text in stated]
