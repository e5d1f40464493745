"""Reading a file's answers, which may be labels, positions from 0 or 1, or the choices' texts."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Literal, NamedTuple, get_args

from kgstore.core.errors import InputError
from kgstore.core.progress import log
from kgstore.values.question import Question

AnswerKind = Literal["labels", "texts"]
# The ways to read an answer: as a label or a position counted from 0, likewise from 1, or as text.
_Way = int | str
_BASES: frozenset[_Way] = frozenset({0, 1})
_TEXT = "text"
_SAY_WHICH = "--answers-are labels or --answers-are texts"


class Answer(NamedTuple):
    field: str
    text: str
    is_label: bool = False
    """The record's layout says so, as ARC's does."""


@dataclass
class _Column:
    """What the answers in one field have in common."""

    ways: set[_Way] = field(default_factory=lambda: {*_BASES, _TEXT})
    """Those that fit every answer."""
    bases: set[_Way] | None = None
    """Those that fit every answer that can only be a position. None if there is no such answer."""
    two_faced: str | None = None
    """The origin of the first answer that is one choice as text and another as a label."""


class AnswerKey:
    """Sees all of a file's answers first, since one alone can often be read in two ways."""

    def __init__(self, kind: AnswerKind | None, base: int | None) -> None:
        if kind not in (None, *get_args(AnswerKind)):
            raise InputError(f"answers_are is {kind!r}. Give 'labels' or 'texts'.")
        if kind == "texts" and base is not None:
            raise InputError("--label-base is for answers that are labels, not texts. Drop one.")
        self._kind, self._base = kind, base
        self._allowed = set(_BASES if base is None else {base}) if kind != "texts" else set()
        self._allowed |= {_TEXT} if kind != "labels" else set()
        self._columns: dict[str, _Column] = defaultdict(_Column)

    def observe(self, question: Question, answers: Sequence[Answer]) -> None:
        for answer in answers:
            column = self._columns[answer.field]
            if not (readings := self._readings(question, answer)):
                continue  # reported with its record
            column.ways &= readings.keys()
            if _TEXT in readings:
                if len(set(readings.values())) > 1:
                    column.two_faced = column.two_faced or question.origin
            elif not _by_label(question, answer.text):
                column.bases = set(readings) & (_BASES if column.bases is None else column.bases)

    def settle(self, file: str) -> None:
        for column in self._columns.values():
            as_text, as_label = _TEXT in column.ways, bool(column.ways & _BASES)
            if not column.ways:  # texts and labels are mixed
                column.ways = {_TEXT, *(_BASES if column.bases is None else column.bases)}
            elif not as_label and self._base is not None:  # the user expects positions
                column.ways.add(self._base)
            elif column.two_faced and as_text != as_label and self._base is None:
                log.warning(
                    "%s: this answer is one choice's text and another's label or number. The "
                    "answers are read as %s, since only that fits them all. To be sure, give %s.",
                    *(column.two_faced, "texts" if as_text else "labels", _SAY_WHICH),
                )
            if column.bases is not None and len(bases := column.ways & _BASES) != 1:
                found = "could count from 0 or from 1" if bases else "count both from 0 and from 1"
                raise InputError(
                    f"{file}: the numeric answers {found}. Say which with --label-base."
                )

    def label(self, question: Question, answers: Sequence[Answer]) -> str | None:
        """Of the right choice. One answer field may settle what another leaves open."""
        if not answers:
            return None
        readings = [self._fitting(question, answer) for answer in answers]
        agreed = set.intersection(*(set(ways.values()) for ways in readings))
        if not agreed:
            raise InputError(f"its answer fields disagree: {', '.join(a.text for a in answers)}")
        if len(agreed) > 1:
            raise InputError(_ambiguity(question, answers[0].text, readings[0]))
        return agreed.pop()

    def _fitting(self, question: Question, answer: Answer) -> dict[_Way, str]:
        ways = self._columns[answer.field].ways
        if found := {w: c for w, c in self._readings(question, answer).items() if w in ways}:
            return found
        labels = f"label ({', '.join(question.labels)})"
        wanted = {"labels": f"{labels} or number", "texts": "text"}
        raise InputError(
            f"the answer {answer.text[:80]!r} is not a choice's "
            + wanted.get(self._kind or "", f"{labels}, number or text")
        )

    def _readings(self, question: Question, answer: Answer) -> dict[_Way, str]:
        """The label that each way of reading it leads to."""
        readings: dict[_Way, str] = {}
        if label := _by_label(question, answer.text):
            readings = dict.fromkeys(_BASES, label)
        elif number := re.fullmatch(r"(\d{1,3})(?:[.,]0+)?", answer.text):
            for base in (0, 1):
                if 0 <= (place := int(number[1]) - base) < len(question.labels):
                    readings[base] = question.labels[place]
        if self._kind == "texts" or not answer.is_label:
            exactly = answer.text in question.labels and self._kind != "texts"
            if label := _by_text(question, answer.text, exactly=exactly):
                readings[_TEXT] = label
        return {way: label for way, label in readings.items() if way in self._allowed}


def _by_label(question: Question, answer: str) -> str | None:
    """For B, (b), "Option B", and "B) steam" where that is B's text."""
    if answer in question.labels:
        return answer
    bare = re.sub(r"^(?:option|choice|answer)[ _]?", "", answer.strip("().").casefold())
    marked = re.fullmatch(r"\(?(\w+)[.):]\s+(.+)", " ".join(answer.casefold().split()))
    for label, choice in zip(question.labels, question.choices, strict=True):
        if label.casefold() == bare or (
            marked and marked.groups() == (label.casefold(), choice.casefold())
        ):
            return label
    return dict(zip(ascii_uppercase, question.labels, strict=False)).get(answer)


def _by_text(question: Question, answer: str, *, exactly: bool) -> str | None:
    text = " ".join(unicodedata.normalize("NFC", answer).split())
    pairs = list(zip(question.labels, question.choices, strict=True))
    same = [label for label, choice in pairs if choice == text]
    if not same and not exactly:
        same = [label for label, choice in pairs if _loosely(choice) == _loosely(text)]
    return next(iter(same), None)


def _loosely(text: str) -> str:
    """pandas writes 4 as 4.0 in a column that has a gap."""
    return re.sub(r"(?<=\d)\.0$", "", text.casefold())


def _ambiguity(question: Question, answer: str, readings: dict[_Way, str]) -> str:
    as_label = " or ".join(sorted({label for way, label in readings.items() if way != _TEXT}))
    if _TEXT not in readings:
        return (
            f"the answer {answer} could be choice {as_label}. Say what numbers count from with "
            "--label-base 0 or 1."
        )
    how = "as a label" if _by_label(question, answer) else "by its position"
    return (
        f"the answer {answer} could be choice {as_label} {how}, but is also the text of choice "
        f"{readings[_TEXT]}. Say which with {_SAY_WHICH}."
    )
