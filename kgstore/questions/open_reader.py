"""Files of open questions: any format of question file, or a question a line."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from kgstore.core.errors import InputError, OnError, report
from kgstore.core.files import TextFile
from kgstore.questions import fields
from kgstore.questions.records import read_records
from kgstore.values.asking import OpenQuestion


class OpenQuestionFile:
    """The open questions of a file, streamed. It is read once first, to count them."""

    def __init__(
        self,
        path: str | PathLike[str],
        *,
        encoding: str = "utf-8",
        on_error: OnError | None = None,
        name: str = "",
    ) -> None:
        self._file = TextFile(Path(path), encoding, name)
        self._on_error = on_error
        self._count = sum(1 for _ in self._parsed(lambda _: None))

    def __length_hint__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[OpenQuestion]:
        return self._parsed(self._on_error)

    def _parsed(self, on_error: OnError | None) -> Iterator[OpenQuestion]:
        for record in read_records(self._file, lines=True):
            try:
                if record.fault:
                    raise InputError(record.fault)
                question = fields.parse_open(record.fields, record.origin)
            except InputError as error:
                report(error, record.origin, on_error)
            else:
                yield question


def holds_open_questions(file: TextFile) -> bool:
    """By its first good record."""
    try:
        first = next((record for record in read_records(file) if not record.fault), None)
    except InputError:
        return False  # reading it for its choices will say why
    return first is not None and fields.is_open(first.fields)
