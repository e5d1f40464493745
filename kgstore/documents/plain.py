"""Plain text and JSON Lines, which are streamed and so may be of any size."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain

from kgstore.core import limits
from kgstore.core.errors import InputError, OnError, report
from kgstore.core.files import TextFile, too_long
from kgstore.documents.blocks import TITLE, Block
from kgstore.documents.passages import passages
from kgstore.documents.sentences import Line, paragraphs, tidy
from kgstore.values.documents import ITEM, PROSE, Field, Passage

_EXAMPLE = '{"id": "1", "title": "Otters", "text": "Otters eat fish."}'


def text_passages(file: TextFile) -> Iterator[Passage]:
    return passages(text_blocks(numbered(file)))


def record_passages(file: TextFile, on_error: OnError | None) -> Iterator[Passage]:
    for number, line in enumerate(file.lines(), 1):
        if line.strip():
            try:
                yield from _record(line, number)
            except InputError as error:
                report(error, f"{file}:{number}", on_error)


def numbered(file: TextFile) -> Iterator[Line]:
    for number, line in enumerate(file.lines(), 1):
        if len(line) > limits.LINE_CHARACTERS and (fault := too_long(line)):
            raise InputError(f"{file}:{number}: {fault}. Break it up.")
        yield number, line


def text_blocks(lines: Iterable[Line]) -> Iterator[Block]:
    for paragraph, marker in paragraphs(lines):
        number = marker if marker[:1].isdigit() else ""
        yield Block(ITEM, paragraph, 1, marker=number) if marker else Block(PROSE, paragraph)


def _record(line: str, number: int) -> list[Passage]:
    if fault := too_long(line):
        raise InputError(f"{fault}. Break the record up.")
    try:
        record = json.loads(line.lstrip("\ufeff"), parse_constant=lambda _: None)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"the line is not JSON ({error}). Put one record on each line, as in {_EXAMPLE}."
        ) from None
    if not isinstance(record, dict):
        raise InputError(f"the line is not a JSON object, such as {_EXAMPLE}.")
    fields = {name.strip().lower(): value for name, value in record.items()}
    if "text" not in fields and fields.keys() - {"id", "_id", "title"}:
        raise InputError(f'the record has no "text". Write it as in {_EXAMPLE}.')
    key = _field("id", fields.get("id", fields.get("_id")), limits.CONTEXT_CHARACTERS)
    title = tidy(_field("title", fields.get("title"), limits.CONTEXT_CHARACTERS))
    text = _field("text", fields.get("text"), limits.LINE_CHARACTERS)
    blocks = chain(
        [Block(TITLE, [(number, title)])] if title else [],
        text_blocks((number, part) for part in text.splitlines()),
    )
    others = tuple(
        Field(name, shown, "record")
        for name, value in _flat(fields)
        if name not in ("id", "_id", "title", "text")
        if (shown := _field(name, value, limits.LINE_CHARACTERS))
    )
    found = [
        passage._replace(record=key or None, fields=others, in_records=True)
        for passage in passages(blocks, whole=True)
    ]
    if not found:
        raise InputError(
            f"the record has no words in its text or title. Write it as in {_EXAMPLE}."
        )
    return found


def _flat(fields: dict[str, object]) -> Iterator[tuple[str, object]]:
    """A `metadata` object's fields count as the record's own, and a list is joined by commas."""
    inner = fields.get("metadata") or fields.get("meta")
    for name, value in {**(inner if isinstance(inner, dict) else {}), **fields}.items():
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            yield name, ", ".join(value)
        elif isinstance(value, list | dict | bool):
            yield name, None if value is inner else json.dumps(value, ensure_ascii=False)
        else:
            yield name, value


def _field(name: str, value: object, limit: int) -> str:
    if value is None or type(value) in (int, float):
        return "" if value is None else str(value).removesuffix(".0")
    limits.check_text(name, value, limit)
    return str(value)
