"""What a question's readings, made without its choices, say of each choice."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple, Protocol

from kgstore.hypotheses.stems import stem_of
from kgstore.language.words import stems
from kgstore.science.plain_facts import verdict_claims, verdict_of
from kgstore.store.corpus import Corpus
from kgstore.values.documents import Sentence
from kgstore.values.question import Question
from kgstore.values.science import Evidence, Findings, Reading, Support

_FAINT = 0.02
_FROM_PASSAGES = 3
# What stems leave out, though it makes another answer.
_DENIAL = re.compile(r"\b(?:no|not|non|never|without|cannot)\b|n['’]t\b", re.IGNORECASE)
_MINUS = re.compile(r"(?<!\w)[-−]\d")


class Asker(Protocol):
    """Reads questions as `ask` does."""

    key: str
    """Changes with all that decides its findings."""

    def can_read(self, corpus: Corpus) -> bool:
        """Whether the corpus is extracted, or can be in seconds. No model runs."""

    def read(self, questions: Sequence[Question]) -> list[Findings]: ...


class Backed(NamedTuple):
    supports: Evidence
    backing: Sequence[float | None]
    """For each choice."""


def backed(question: Question, supports: Evidence, findings: Findings) -> Backed:
    shares = [(reading, _shares(question, reading)) for reading in findings.readings]
    asked, is_verdict = set(stems(stem_of(question).text)), bool(verdict_claims(question))
    joined, backing = [], list[float | None]()
    for place, (choice, found) in enumerate(zip(question.choices, supports, strict=True)):
        total = sum(own[place] for _, own in shares)
        backing.append(total if total >= _FAINT else None)
        # Yes and no are judged on the same evidence.
        weights = [sum(own) if is_verdict else own[place] for _, own in shares]
        path = shares[weights.index(max(weights))][0].path if sum(weights) >= _FAINT else ()
        words = asked if is_verdict else set(stems(choice)) - asked or set(stems(choice))
        naming = (s for s in findings.sentences if 2 * len(words & {*stems(s.text)}) > len(words))
        joined.append(_joined(found, path, list(islice(naming, _FROM_PASSAGES))))
    return Backed(joined, backing)


def _joined(
    found: Sequence[Support], path: Sequence[Sentence], others: Sequence[Sentence]
) -> tuple[Support, ...]:
    """The search's own come first, so that `ir` is as it was. A copy of one is not added."""
    by_text = {support.sentence.text.lower(): support for support in found}
    for sentence in (*path, *others):
        by_text.setdefault(sentence.text.lower(), Support(sentence, 0.0))
    for hop, sentence in enumerate(path, 1):
        text = sentence.text.lower()
        by_text[text] = by_text[text]._replace(sentence=sentence, hop=hop)
    return tuple(by_text.values())


def _shares(question: Question, reading: Reading) -> list[float]:
    """Its probability goes to the choices that it matches best, as far as it matches them."""
    if verdict_claims(question):
        matches = [float(verdict_of(c) == verdict_of(reading.answer)) for c in question.choices]
    else:
        matches = [_match(reading.answer, choice) for choice in question.choices]
    best = max(matches)
    return [reading.probability * best / matches.count(best) * (own == best) for own in matches]


def _match(answer: str, choice: str) -> float:
    """One must have all the other's words: "the Velm pump" is no part of "the Orla pump"."""
    if answer == choice:
        return 1.0
    fewer, more = sorted((set(stems(answer)), set(stems(choice))), key=len)
    opposed = any(bool(p.search(answer)) != bool(p.search(choice)) for p in (_DENIAL, _MINUS))
    if opposed or not fewer or not fewer <= more:
        return 0.0
    return 0.99 * 2 * len(fewer) / (len(fewer) + len(more))  # a little under the very same text
