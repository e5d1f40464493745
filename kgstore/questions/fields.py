"""Making a question of a record's fields, under the names people use for them."""

import math
import re
from collections.abc import Iterable
from string import ascii_uppercase
from typing import Any

from kgstore.core.errors import InputError
from kgstore.questions.gold import Answer
from kgstore.questions.inline import split_choices
from kgstore.questions.literals import read_literal
from kgstore.questions.workbook import NO_RESULT
from kgstore.values.question import Question

ALIASES = {
    "id": ("id", "qid", "questionid"),
    "context": ("context", "situation", "story", "passage"),
    "question": ("question", "questionstem", "stem", "questiontext"),
    "choices": ("choices", "options", "answers", "questionchoices", "choicestext"),
    "labels": ("choiceslabel",),
    "gold": ("answer", "answerkey", "correct", "correctanswer", "gold", "label", "labelletter"),
}
_KNOWN = {alias for aliases in ALIASES.values() for alias in aliases}
_CHOICE_COLUMN = re.compile(r"(?:answer|choice|option|ending)([a-z]|\d{1,2})|([a-z])")


def plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def choice_suffix(name: str) -> str | None:
    match = _CHOICE_COLUMN.fullmatch(name)
    return match[1] or match[2] if match and name not in ALIASES["choices"] else None


def names_question(header: list[str]) -> bool:
    return any(plain(cell) in ALIASES["question"] for cell in header)


def names_choices_too(header: list[str]) -> bool:
    names = map(plain, header)
    return names_question(header) and any(
        choice_suffix(name) or name in ALIASES["choices"] for name in names
    )


def parse(fields: Iterable[tuple[str, object]], origin: str) -> tuple[Question, list[Answer]]:
    """The question, without its gold label; and whatever the record gives as the answer."""
    values = known_values(fields)

    def given(field: str) -> Any:
        return next((values[n] for n in ALIASES[field] if not is_empty(values.get(n))), "")

    stem, listed = given("question"), given("choices")
    if stem == "":
        raise InputError("the `question` is missing or empty")
    if isinstance(stem, str) and re.match(r"""\{['"]""", stem):
        stem = read_literal(stem) or stem
    if isinstance(nested := stem, dict):  # ARC
        stem, listed = nested.get("stem"), nested.get("choices", listed)
    if listed != "":
        labels, choices = _from_list(listed)
        if given("labels"):
            labels = _from_list(given("labels"))[1]
    elif choices := _from_columns(values):
        labels = []
    elif isinstance(stem, str) and (inline := split_choices(stem)):
        stem, labels, choices = inline
    else:
        raise InputError(
            "there are no choices. Give `choices`; or answerA, answerB and so on; or end the "
            "question with (A) … (B) …"
        )
    question = Question(
        question=stem,
        choices=[scalar("choice", choice) for choice in choices],
        labels=[scalar("label", label).strip() for label in labels],
        context=given("context"),
        id=scalar("id", given("id")),
        origin=origin,
    )
    return question, [
        Answer(name, text, is_label=name == "answerkey" and text in labels)
        for name in ALIASES["gold"]
        for text in [scalar("answer", values.get(name)).strip()]
        if not is_empty(text) or text in question.choices
    ]


def known_values(
    fields: Iterable[tuple[str, object]], more: tuple[str, ...] = ()
) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, value in fields:
        name, value = plain(name), None if _is_nan(value) else value
        if name not in _KNOWN and name not in more and not choice_suffix(name):
            continue
        if value == NO_RESULT:
            raise InputError(
                f"the formula under {name!r} has no saved result. Open the workbook in a "
                "spreadsheet program, and save it."
            )
        if values.setdefault(name, value) != value:
            raise InputError(f"two fields are called {name!r}. Remove or rename one.")
    return values


def _is_nan(value: object) -> bool:
    return isinstance(value, float) and math.isnan(value)


def is_empty(value: object) -> bool:
    return value is None or (isinstance(value, str) and value.strip() in ("", "NaN", "nan"))


def scalar(name: str, value: object) -> str:
    if isinstance(value, list | tuple | set | dict | bytes):
        raise InputError(f"the {name} must be text or a number, not a {type(value).__name__}")
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    return "" if value is None or _is_nan(value) else str(value)


def _from_list(listed: Any) -> tuple[list[Any], list[Any]]:
    """The labels, if it has any, and the choices."""
    if isinstance(cell := listed, str):
        listed = read_literal(cell)
        if listed is None and (inline := split_choices(cell)) and not inline.stem:
            return inline.labels, inline.choices
    if isinstance(listed, dict):
        if isinstance(listed.get("text"), list):  # Hugging Face's layout
            labels = listed.get("label")
            return labels if isinstance(labels, list) else [], listed["text"]
        return list(listed), list(listed.values())
    if not isinstance(listed, list | tuple):
        raise InputError('`choices` must be a list, such as ["yes", "no"] or (A) yes (B) no')
    if listed and all(isinstance(choice, dict) for choice in listed):
        labels = [choice["label"] for choice in listed if "label" in choice]
        return labels, [choice.get("text") for choice in listed]
    choices = list(listed)
    while len(choices) > 2 and (choices[-1] is None or _is_nan(choices[-1])):  # padding
        choices.pop()
    return [], choices


def _from_columns(values: dict[str, Any]) -> list[Any]:
    columns = {name: suffix for name in values if (suffix := choice_suffix(name))}
    if any(len(name) > 1 for name in columns):
        columns = {name: suffix for name, suffix in columns.items() if len(name) > 1}
    else:  # a lone `n` or `x` is some other column
        run = next((n for n, c in enumerate(ascii_uppercase) if c.lower() not in columns), 26)
        columns = {name: name for name in ascii_uppercase[:run].lower()}
    order = sorted(columns, key=lambda name: columns[name].zfill(2))
    letters = "".join(columns[name] for name in order).upper()
    if letters.isalpha() and not ascii_uppercase.startswith(letters):
        raise InputError(f"the choices are lettered {', '.join(letters)}: one is missing")
    choices = [values[name] for name in order]
    while choices and is_empty(choices[-1]):  # this row has fewer than others
        choices.pop()
    return choices
