"""Measuring `ask` on questions with answers, beside `direct`."""

import re
import string
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from kgstore.core.errors import InputError, OnError, report
from kgstore.core.progress import tracked
from kgstore.evaluation.accuracy import calibration_error
from kgstore.values.asking import OpenQuestion
from kgstore.values.options import Reasoning
from kgstore.values.replies import Reply
from kgstore.values.walk import DIRECT

_RECALL_AT = 5
_RIGHT_ENOUGH = 0.5
_Pairs = Sequence[tuple[OpenQuestion, Reply]]


@dataclass(frozen=True)
class Figures:
    """In percent. None where no question bears on one."""

    n: int
    recall_at_5: float | None
    exact_match: float | None
    f1: float | None
    """With `exact_match`, on the questions that have an answer. "Not found" scores 0."""
    abstention: float | None
    """How often it said "not found" where there is no answer."""
    false_abstention: float | None
    """The same where there is one."""
    calibration_error: float | None
    """Of the answers that it gave, from 0 to 1. One with an F1 of 50 counts as right."""


@dataclass(frozen=True)
class OpenEvaluation(Figures):
    direct: Figures
    types: dict[str, Figures]
    """By the questions' `type`."""
    direct_types: dict[str, Figures]


def evaluate_open(
    ask: Callable[[OpenQuestion, Reasoning], Reply],
    questions: Iterable[OpenQuestion],
    reasoning: Reasoning,
    on_error: OnError | None,
    on_result: Callable[[Reply], object] | None,
) -> OpenEvaluation:
    ours, direct = [], []
    for question in tracked(questions, "Asking", "question"):
        if question.answers is None and not question.supports:
            fault = InputError("there are no `answers` to check against. For none, give [].")
            report(fault, question.origin or f"question {question.id}", on_error)
            continue
        ours.append((question, reply := ask(question, reasoning)))
        direct.append((question, ask(question, replace(reasoning, method=DIRECT))))
        if on_result:
            on_result(reply)
    if not ours:
        raise InputError("There is no question with `answers` to evaluate.")
    return OpenEvaluation(
        **vars(figures(ours)),
        direct=figures(direct),
        types=_by_type(ours),
        direct_types=_by_type(direct),
    )


def figures(pairs: _Pairs) -> Figures:
    answerable = [(reply.answer, q.answers) for q, reply in pairs if q.answers]
    given = [(reply, q.answers) for q, reply in pairs if reply.answer and q.answers is not None]
    right = [f1(reply.answer, answers) >= _RIGHT_ENOUGH for reply, answers in given]
    return Figures(
        len(pairs),
        _percent(recall(reply, q.supports) for q, reply in pairs if q.supports),
        _percent(bool(a and _tokens(a) in map(_tokens, answers)) for a, answers in answerable),
        _percent(f1(*pair) for pair in answerable),
        _percent(not reply.answer for q, reply in pairs if q.answers is not None and not q.answers),
        _percent(not answer for answer, _ in answerable),
        calibration_error([reply.probability for reply, _ in given], right) if given else None,
    )


def recall(reply: Reply, supports: Sequence[str]) -> float:
    return len({hit.record for hit in reply.passages[:_RECALL_AT]} & {*supports}) / len({*supports})


def f1(answer: str | None, answers: Sequence[str]) -> float:
    """SQuAD's, against the nearest of the answers."""
    ours = Counter(_tokens(answer or ""))
    return max(
        (
            2 * (ours & theirs).total() / (ours.total() + theirs.total() or 1)
            for theirs in (Counter(_tokens(gold)) for gold in answers)
        ),
        default=0.0,
    )


def _tokens(text: str) -> list[str]:
    plain = text.lower().translate(str.maketrans("", "", string.punctuation))
    return re.sub(r"\b(?:an?|the)\b", " ", plain).split()


def _percent(values: Iterable[float]) -> float | None:
    listed = list(values)
    return 100 * fmean(listed) if listed else None


def _by_type(pairs: _Pairs) -> dict[str, Figures]:
    groups = defaultdict(list)
    for question, reply in pairs:
        if question.type:
            groups[question.type].append((question, reply))
    return {name: figures(group) for name, group in sorted(groups.items())}
