"""Files of open questions: any format of question file, or a question a line."""

from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path

from kgstore.core.errors import InputError, OnError, report
from kgstore.core.files import TextFile
from kgstore.questions.filtering import checked
from kgstore.questions.open_fields import is_open, parse_open
from kgstore.questions.records import read_records
from kgstore.values.asking import OpenQuestion
from kgstore.values.filters import Filters


class OpenQuestionFile:
    """The open questions of a file, streamed. It is read once first, to count them.
    `source`, `where`, `since` and `until` hold for each, together with its own."""

    def __init__(
        self,
        path: str | PathLike[str],
        *,
        encoding: str = "utf-8",
        on_error: OnError | None = None,
        name: str = "",
        source: str | Sequence[str] = (),
        where: Mapping[str, str] | None = None,
        since: str | None = None,
        until: str | None = None,
    ) -> None:
        self._filters = checked(Filters.of(source, where or {}, since, until))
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
                question = parse_open(record.fields, record.origin, self._filters)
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
    return first is not None and is_open(first.fields)
