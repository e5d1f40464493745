"""Question files: JSON Lines, a JSON array, CSV, TSV, xlsx or Parquet."""

from collections.abc import Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path

from kgstore.core.errors import InputError, OnError, report
from kgstore.core.files import TextFile
from kgstore.questions import fields
from kgstore.questions.gold import Answer, AnswerKey, AnswerKind
from kgstore.questions.records import read_records
from kgstore.values.question import Question


class QuestionFile:
    """The questions of a file, streamed. It is read once first, to count and check them."""

    def __init__(
        self,
        path: str | PathLike[str],
        *,
        encoding: str = "utf-8",
        labels: str | PathLike[str] | None = None,
        label_base: int | None = None,
        answers_are: AnswerKind | None = None,
        on_error: OnError | None = None,
        name: str = "",
    ) -> None:
        self._file = TextFile(Path(path), encoding, name)
        self._labels = self._read_labels(TextFile(Path(labels), encoding)) if labels else None
        self._on_error = on_error
        self._count = 0
        self._key = AnswerKey(answers_are, label_base)
        for question, answers in self._parsed(lambda _: None):
            self._count += 1
            self._key.observe(question, answers)
        self._key.settle(str(self._file))

    def __length_hint__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Question]:
        for question, answers in self._parsed(self._on_error):
            try:
                gold = self._key.label(question, answers)
            except InputError as error:
                report(error, question.origin, self._on_error)
            else:
                yield replace(question, gold=gold) if gold else question

    def _parsed(self, on_error: OnError | None) -> Iterator[tuple[Question, list[Answer]]]:
        for place, record in enumerate(read_records(self._file)):
            try:
                if record.fault:
                    raise InputError(record.fault)
                question, answers = fields.parse(record.fields, record.origin)
            except InputError as error:
                report(error, record.origin, on_error)
            else:
                yield question, [Answer("label", self._labels[place])] if self._labels else answers

    def _read_labels(self, file: TextFile) -> list[str]:
        labels = [line.strip() for line in file.lines() if line.strip()]
        records = sum(1 for _ in read_records(self._file))
        if len(labels) == records + 1 and labels[0].lower() in ("label", "labels", "answer"):
            return labels[1:]
        if len(labels) != records:
            raise InputError(
                f"{file} has {len(labels):,} labels, but {self._file} has {records:,} questions. "
                "Give one label a line, in the same order."
            )
        return labels
