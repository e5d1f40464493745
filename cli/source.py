"""Where a command's questions come from: a file, stdin, or its options."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, get_args

import click

from kgstore import InputError, OpenQuestion, OpenQuestionFile, Question, QuestionFile
from kgstore.core import limits
from kgstore.core.files import TextFile
from kgstore.questions.filtering import checked
from kgstore.questions.gold import AnswerKind
from kgstore.values.fields import parse_pairs
from kgstore.values.filters import Filters, Narrowing

from . import options
from .output import message

File = TypeVar("File", QuestionFile, OpenQuestionFile)

arguments = options.together(
    click.argument("file", required=False, type=click.Path(dir_okay=False, allow_dash=True)),
    options.encoding,
    click.option("--labels", type=click.Path(dir_okay=False), help="Gold answers, one a line."),
    click.option(
        "--label-base", type=click.IntRange(0, 1), help="What numeric answers count from."
    ),
    click.option(
        "--answers-are",
        type=click.Choice(get_args(AnswerKind)),
        help="Whether the file's answers are the choices' labels or their texts.",
    ),
)

text_argument = options.together(
    click.argument("text", required=False),
    click.option(
        "--file", type=click.Path(dir_okay=False, allow_dash=True), help="Read this file."
    ),
    options.encoding,
)

inline = options.together(
    click.option("--context", help="The situation, for a commonsense question."),
    click.option("--question", help="One question, in place of a file."),
    click.option("-c", "--choice", "choices", multiple=True, help="A choice; give two or more."),
)


class Faults:
    """Reports each bad record as it is met, and fails the command once the rest are done."""

    def __init__(self, unit: str = "record") -> None:
        self.count = 0
        self._unit = unit

    def __call__(self, error: InputError) -> None:
        self.count += 1
        message(f"Error: {error}")

    def finish(self) -> None:
        if self.count:
            raise InputError(f"{self.count} {self._unit}(s) were left out, as reported above.")


@contextmanager
def rereadable(file: str) -> Iterator[Path]:
    """The file itself; or for stdin and pipes, which can be read only once, a copy."""
    if file != "-" and not Path(file).exists():
        raise InputError(f"Cannot read {file}: there is no such file.")
    if file != "-" and Path(file).is_file():
        yield Path(file)
        return
    with tempfile.TemporaryDirectory() as folder, click.open_file(file, "rb") as stream:
        with (copy := Path(folder, "input")).open("wb") as out:
            shutil.copyfileobj(stream, out)
        yield copy


@contextmanager
def questions(given: dict[str, Any]) -> Iterator[tuple[Iterable[Question], Faults]]:
    faults, file = Faults(), given["file"]
    if any(given.get(name) for name in ("context", "question", "choices")):
        if file or not given["question"]:
            raise click.UsageError("Give either a FILE, or --question with its choices.")
        context, text = given["context"] or "", given["question"]
        yield [Question(context=context, question=text, choices=given["choices"])], faults
    elif file is None and sys.stdin.isatty():
        raise click.UsageError("Give a FILE of questions, or - to read stdin.")
    else:
        reading = {key: given[key] for key in ("encoding", "labels", "label_base", "answers_are")}
        with _opened(QuestionFile, file, **reading, on_error=faults) as source:
            yield source, faults
    faults.finish()


def filters(given: dict[str, Any]) -> Narrowing:
    where = parse_pairs(given["where"])
    source, _, since, until = checked(
        Filters.of(given["source"], where, given["since"], given["until"])
    )
    return {"source": source, "where": where, "since": since, "until": until}


@contextmanager
def open_questions(given: dict[str, Any]) -> Iterator[tuple[Iterable[OpenQuestion], Faults]]:
    """Of a TEXT argument, of a file, or of stdin."""
    faults, text, file = Faults(), given.get("text"), given["file"]
    if (text is not None and file) or (text is None and not file and sys.stdin.isatty()):
        raise click.UsageError("Give either a question, or --file with a file of them.")
    if text not in (None, "-"):
        if os.path.isfile(text):  # noqa: PTH113 (any length)
            raise click.UsageError(f"{text} is a file. To ask its questions, give --file.")
        yield [OpenQuestion(question=text, **filters(given))], faults
        return
    reading = {"encoding": given["encoding"], **filters(given)}
    with _opened(OpenQuestionFile, file, **reading, on_error=faults) as source:
        yield source, faults
    faults.finish()


@contextmanager
def _opened(kind: type[File], file: str | None, **reading: Any) -> Iterator[File]:
    name = "<stdin>" if file in (None, "-") else file
    with rereadable(file or "-") as path:
        source = kind(path, name=name, **reading)
        if not source.__length_hint__():
            list(source)  # reports the faults, and spares starting Neo4j
            raise InputError(f"{name} holds no question that can be used.")
        yield source


@contextmanager
def text_lines(text: str | None, file: str | None, encoding: str) -> Iterator[Iterable[str]]:
    """The lines of a TEXT argument, of the file that it or --file names, or of stdin.
    They can be read more than once."""
    if (text and file) or (text is None and file is None and sys.stdin.isatty()):
        raise click.UsageError("Give either a TEXT or --file.")
    if text is not None and text != "-" and not os.path.isfile(text):  # noqa: PTH113 (any length)
        limits.check_text("text", text, limits.LINE_CHARACTERS)
        if not text.strip():
            raise click.UsageError("The TEXT is empty.")
        yield text.splitlines()
        return
    name = file or text or "-"
    with rereadable(name) as path:
        source = TextFile(path, encoding, "<stdin>" if name == "-" else name)
        source.check()
        yield source
