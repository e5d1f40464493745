"""Making an open question of a record: its text, its history and filters, and what to expect."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from kgstore.core.errors import InputError
from kgstore.questions import fields
from kgstore.questions.fields import ALIASES, is_empty, scalar
from kgstore.questions.filtering import both
from kgstore.questions.literals import read_literal
from kgstore.values.asking import NO, YES, OpenQuestion, Turn
from kgstore.values.fields import parse_pairs
from kgstore.values.filters import Filters

FAULT = "fault"
"""In a question's `gold`, why it cannot be measured."""
_SETTING = ("history", "scope", "source", "where", "since", "until")
_MEASURED = ("supports", "type", "needs", "sources", "evidence", "pages", "verdict", "count")
_READ = (*_SETTING, *_MEASURED, "mustnot", "explanation")
_ONLY_OPEN = frozenset(("needs", "sources", "evidence", "scope", "history"))


def parse_open(record: Iterable[tuple[str, object]], origin: str, within: Filters) -> OpenQuestion:
    """Any choices are passed over. The record's filters hold together with those `within`."""
    cells = fields.known_values(record, _READ)
    values = {name: value for name, value in cells.items() if not is_empty(value)}

    def given(*names: str) -> Any:
        return next((values[name] for name in names if name in values), None)

    if (text := given(*ALIASES["question"])) is None:
        raise InputError("the `question` is missing or empty")
    try:
        gold = _gold(values)
    except InputError as error:  # it can be asked all the same, and only `eval` minds
        gold = {FAULT: str(error)}
    answers = None
    if gold.get("needs") == []:  # its `answer` then only says that there is none
        answers = []
    elif values.keys() & {"answers", "answer"} or (
        cells.keys() & {"answers", "answer"} and "needs" not in gold
    ):
        answers = _texts("answer", given("answers", "answer"))
    filters = both(_filters(values), within)
    return OpenQuestion(
        question=scalar("question", text.get("stem") if isinstance(text, dict) else text),
        id=scalar("id", given(*ALIASES["id"])),
        history=_history(values.get("history", [])),
        source=filters.source,
        where=dict(filters.where),
        since=filters.since,
        until=filters.until,
        answers=answers,
        supports=_texts("support", given("supports")),
        type=scalar("type", given("type")),
        gold=gold,
        origin=origin,
    )


def is_open(record: Sequence[tuple[str, object]]) -> bool:
    """Whether a record is an open question with its answers, and so has no choices."""
    names = {fields.plain(name) for name, _ in record}
    if "supports" in names:
        return True
    chosen = names & set(ALIASES["choices"]) - {"answers"} or any(map(fields.choice_suffix, names))
    if chosen or not names & {"answers", "answer", "needs"}:
        return False
    try:
        fields.parse(record, "")
    except InputError:
        return True
    # Several `answers` are choices, unless none is marked right and the record says more.
    return bool(names & _ONLY_OPEN) and names.isdisjoint(ALIASES["gold"])


def _history(value: object) -> tuple[Turn, ...]:
    if not isinstance(turns := _literal(value), list | tuple):
        raise InputError('give the `history` as a list: [{"role": "user", "text": "…"}]')
    return tuple(map(Turn.of, turns))


def _filters(values: Mapping[str, Any]) -> Filters:
    where = _literal(values.get("where", {}))
    if isinstance(where, str) and not where.lstrip().startswith("{"):
        where = parse_pairs([where])
    if not isinstance(where, dict):
        raise InputError('give `where` as in {"team": "ops"}, or as team=ops')
    # Parquet gives each row the fields of all the others, as nulls.
    pairs = {str(k): scalar("`where` value", v) for k, v in where.items() if v is not None}
    since, until = (scalar(f"date `{name}`", values.get(name)) for name in ("since", "until"))
    scope, source = (_texts(f"`{name}`", values.get(name)) for name in ("scope", "source"))
    return both(Filters.of(scope, {}, None, None), Filters.of(source, pairs, since, until))


def _gold(values: Mapping[str, Any]) -> dict[str, Any]:
    gold: dict[str, Any] = {
        name: _texts(f"`{name}` item", values[fields.plain(name)])
        for name in ("sources", "evidence", "must_not")
        if fields.plain(name) in values
    }
    if "needs" in values:
        gold["needs"] = [_texts("`needs` item", group) for group in _items(values["needs"])]
    if "pages" in values:
        gold["pages"] = [_whole("`pages` item", page) for page in _items(values["pages"])]
    if "count" in values:
        gold["count"] = _whole("`count`", values["count"])
    if "verdict" in values:
        said = scalar("`verdict`", values["verdict"]).strip().lower()
        gold["verdict"] = {"true": YES, "false": NO}.get(said, said)
        if gold["verdict"] not in (YES, NO):
            raise InputError(f"the `verdict` is {said[:40]!r}. Give yes or no")
    for name in ("answer", "explanation"):
        if name in values and not isinstance(values[name], list | tuple | dict):
            gold[name] = scalar(name, values[name])
    return gold


def _literal(value: object) -> object:
    """A table's cell may hold a list or an object."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        return literal if (literal := read_literal(value)) is not None else value
    return value


def _items(value: object) -> Sequence[object]:
    if isinstance(value := _literal(value), dict):  # SQuAD
        value = value.get("text", value)
    return value if isinstance(value, list | tuple) else [] if value is None else [value]


def _texts(name: str, value: object) -> list[str]:
    return [scalar(name, item) for item in _items(value)]


def _whole(name: str, value: object) -> int:
    text = scalar(name, value).strip()
    try:
        return int(text.removesuffix(".0"))  # pandas writes a column with gaps so
    except ValueError:
        raise InputError(f"the {name} is {text[:40]!r}. Give a whole number") from None
