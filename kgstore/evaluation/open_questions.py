"""Measuring `ask` on questions with answers, beside `direct`."""

import re
import string
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, median

from kgstore.core.errors import InputError, OnError, report
from kgstore.core.progress import tracked
from kgstore.evaluation.accuracy import calibration_error
from kgstore.evaluation.usefulness import can_judge, is_found, is_useful
from kgstore.questions.open_fields import FAULT
from kgstore.values.asking import EXCERPT, OpenQuestion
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
    """With `exact_match`, that of `best_guess`, on the questions that have an answer."""
    abstention: float | None
    """How often `answer` is null where there is no answer."""
    false_abstention: float | None
    """The same where there is one."""
    calibration_error: float | None
    """Of the answers that it gave, from 0 to 1. One is right if it is useful, or where that
    cannot be judged, if it has an F1 of 50."""
    useful: float | None
    """What the reader sees settles the question, and any `answer` is right by itself. This and the
    next five are of the questions that have an answer."""
    answered: float | None
    """It is useful, and has an `answer`."""
    wrong: float | None
    """It has an `answer`, and is not useful."""
    not_found: float | None
    """It has neither an `answer` nor a citation."""
    first: float | None
    """The first passage holds the answer or its evidence."""
    top5: float | None
    """One of the first five does."""
    refused: float | None
    """The same as `abstention`."""
    excerpt_characters: float | None
    """The median length of an excerpt's quotes."""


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
        fault = question.gold.get(FAULT)
        if not fault and _has_answer(question) is None and not question.supports:
            fault = "there are no `answers` to check against. For none, give []."
        if fault:
            report(InputError(fault), question.origin or f"question {question.id}", on_error)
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
    answerable = [(q, reply) for q, reply in pairs if _has_answer(q)]
    guesses = [(reply.best_guess, q.answers) for q, reply in answerable if q.answers]
    judged = [(q, reply, is_useful(q, reply)) for q, reply in answerable if can_judge(q)]
    given = [(q, r) for q, r in pairs if r.answer is not None and _has_answer(q) is not None]
    refused = _percent(reply.answer is None for q, reply in pairs if _has_answer(q) is False)
    excerpts = [" ".join(c.quote for c in r.citations) for _, r in pairs if r.outcome == EXCERPT]
    chances, right = [reply.probability for _, reply in given], [_is_right(*p) for p in given]
    return Figures(
        n=len(pairs),
        recall_at_5=_percent(recall(reply, q.supports) for q, reply in pairs if q.supports),
        exact_match=_percent(bool(a and _tokens(a) in map(_tokens, gold)) for a, gold in guesses),
        f1=_percent(f1(*pair) for pair in guesses),
        abstention=refused,
        false_abstention=_percent(reply.answer is None for _, reply in answerable),
        calibration_error=calibration_error(chances, right) if given else None,
        useful=_percent(useful for *_, useful in judged),
        answered=_percent(reply.answer is not None and useful for _, reply, useful in judged),
        wrong=_percent(reply.answer is not None and not useful for _, reply, useful in judged),
        not_found=_percent(r.answer is None and not r.citations for _, r in answerable),
        first=_percent(is_found(q, reply.passages[:1]) for q, reply, _ in judged),
        top5=_percent(is_found(q, reply.passages[:_RECALL_AT]) for q, reply, _ in judged),
        refused=refused,
        excerpt_characters=median(map(len, excerpts)) if excerpts else None,
    )


def _has_answer(question: OpenQuestion) -> bool | None:
    """None if its record does not say."""
    expected = question.gold.get("needs", question.answers)
    return None if expected is None else bool(expected)


def _is_right(question: OpenQuestion, reply: Reply) -> bool:
    if _has_answer(question) and can_judge(question):
        return is_useful(question, reply)
    return f1(reply.answer, question.answers or ()) >= _RIGHT_ENOUGH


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
