"""Turning tuples into ranking examples that read like stories about named people."""

import random
import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from kgstore.commonsense import phrasing
from kgstore.language import english
from kgstore.training.atomic import Atomic
from kgstore.training.retelling import Telling, retold, staged
from kgstore.values.relations import OTHERS, RELATIONS, SOCIAL, Relation

_RELATIONS_PER_EVENT = 3
_TRUE_TAILS = 3
_MOST_DRAWS = 12  # or "person" would be most of what is desired
# Tails of these relations fit the same event and grammar, but answer another question.
_CONFUSABLE = {
    "xIntent": ("xNeed", "oWant"),
    "xNeed": ("xWant", "oWant"),
    "xAttr": ("oReact",),
    "xEffect": ("oEffect",),
    "xReact": ("oReact",),
    "xWant": ("xNeed", "oWant"),
    "oEffect": ("xEffect",),
    "oReact": ("xReact", "xAttr"),
    "oWant": ("xWant", "xNeed"),
    "isAfter": ("isBefore", "HinderedBy"),
    "isBefore": ("isAfter", "HinderedBy"),
    "HinderedBy": ("isAfter", "isBefore"),
}


@dataclass(frozen=True)
class Example:
    situation: str
    relation: Relation
    person: str
    """Or the thing that it is about."""
    true: tuple[str, ...]
    false: tuple[str, ...]


class Examples:
    """The examples of each training step, decided by the seed and the step's number alone."""

    def __init__(self, atomic: Atomic, seed: int, *, hard: bool = False) -> None:
        self._atomic = atomic
        self._hard = hard
        self._seed = seed
        self._events = sorted(head for head, known in atomic.items() if known.keys() & SOCIAL)
        random.Random(seed).shuffle(self._events)
        self._pool: dict[str, list[str]] = defaultdict(list)
        self._coverage: Counter[str] = Counter()
        self._heads: dict[str, list[str]] = defaultdict(list)
        self._events_with: dict[str, list[str]] = defaultdict(list)
        for head, by_relation in atomic.items():
            for word in _content_words(head):
                self._events_with[word].append(head)
            for relation, tails in by_relation.items():
                self._pool[relation] += _real(tails)
                self._coverage[relation] += 1
                vague = head.split()[0] in english.FUNCTION_WORDS  # as ConceptNet's "this"
                if relation in RELATIONS and relation not in SOCIAL and not vague:
                    self._heads[relation] += [head] * min(len(_real(tails)), _MOST_DRAWS)

    def batch(self, step: int, events: int, others: int) -> list[Example]:
        """About so many events, and so many heads along the relations beyond ATOMIC's nine."""
        rng = random.Random(f"{self._seed}:{step}")
        places = range(step * events, (step + 1) * events) if self._events else ()
        chosen = [self._events[place % len(self._events)] for place in places]
        examples = [example for event in chosen for example in self._about(event, rng)]
        # By the square root, so that a rare relation is learnt and is not learnt by heart.
        weights = [len(heads) ** 0.5 for heads in self._heads.values()]
        for name in rng.choices(list(self._heads), weights, k=others) if weights else ():
            head = rng.choice(self._heads[name])
            if "PersonX" in head:
                telling, subject = retold(head, self._atomic[head], rng), ""
            else:
                telling, subject = staged(head, RELATIONS[name], rng)
            examples.append(self._example(head, RELATIONS[name], telling, subject, rng))
        return examples

    def _about(self, event: str, rng: random.Random) -> list[Example]:
        known = self._atomic[event]
        telling = retold(event, known, rng)
        agent, other, *_ = *telling.people, OTHERS

        def rarity(name: str) -> float:
            # A weighted draw that evens out relations, and mostly passes over a bare "none".
            return rng.expovariate(1) * self._coverage[name] * (1 if _real(known[name]) else 6)

        names = sorted((name for name in known if name in SOCIAL), key=rarity)
        return [
            self._example(event, relation, telling, other if relation.about_others else agent, rng)
            for relation in map(RELATIONS.__getitem__, names[:_RELATIONS_PER_EVENT])
        ]

    def _example(
        self, head: str, relation: Relation, telling: Telling, subject: str, rng: random.Random
    ) -> Example:
        name = relation.name
        real = _real(self._atomic[head][name])
        real = [tail for tail in real if telling.fits(tail)] or real
        true = rng.sample(real, min(len(real), _TRUE_TAILS))
        related = self._related(head, name, rng) if self._hard and rng.random() < 0.5 else []
        pools = [related, self._near_misses(head, name)]
        false = [rng.choice(pool or self._pool[name]) for pool in pools] if real else []
        fitted = [
            phrasing.fit_tail(_without_you(telling.worded(tail)), relation, subject, telling.people)
            for tail in true + false
        ]
        right = tuple(fitted[: len(true)]) or ("none",)
        wrong = tuple(tail for tail in fitted[len(true) :] if tail not in right)
        return Example(telling.situation, relation, subject, right, wrong)

    def _related(self, event: str, relation: str, rng: random.Random) -> list[str]:
        """Tails of an event with just one word in common. With more, they are too often true."""
        words = _content_words(event)
        other = rng.choice(self._events_with[rng.choice(sorted(words))]) if words else event
        if other == event or len(words & _content_words(other)) > 1:
            return []
        true = {tail.lower() for tail in self._atomic[event][relation]}
        return [t for t in _real(self._atomic[other].get(relation, [])) if t.lower() not in true]

    def _near_misses(self, event: str, relation: str) -> list[str]:
        known = self._atomic[event]
        true = {tail.lower() for tail in known[relation]}
        tails = [
            tail for name in _CONFUSABLE.get(relation, ()) for tail in _real(known.get(name, []))
        ]
        return [tail for tail in tails if tail.lower() not in true]


def _content_words(event: str) -> set[str]:
    return set(re.findall(r"\b[a-z]{3,}\b", event)) - english.FUNCTION_WORDS


def _real(tails: list[str]) -> list[str]:
    return [tail for tail in dict.fromkeys(tails) if tail.lower().strip(". ") != "none"]


def _without_you(tail: str) -> str:
    """ConceptNet addresses its reader: "you make mistake"."""
    return re.sub(r"^you (?:will |would |may |might |can |want to |want )?(?=\S)", "", tail)
