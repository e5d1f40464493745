"""A KGStore that leaves the models' work to the service of its home, if one suits."""

import json
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import asdict, replace
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from itertools import islice
from typing import Any, TypeVar

import kgstore
from kgstore import (
    BuildOptions,
    BuildReport,
    Evaluation,
    KGStore,
    OpenEvaluation,
    OpenQuestion,
    Question,
    Reasoning,
    Reply,
    Result,
    Search,
)
from kgstore.core.errors import OnError
from kgstore.core.progress import log, tracked
from kgstore.core.streams import batched
from kgstore.pipeline.emotions import Emotions
from kgstore.service import limits
from kgstore.service.address import NOTES_HEADER, find
from kgstore.values.results import Situation
from kgstore.values.tuples import Extraction

T = TypeVar("T")
_TOGETHER = 16


def open_store(options: BuildOptions) -> KGStore:
    return ServedStore(options) if find(options) else KGStore(options)


def extract(lines: Iterable[str], extractor: str) -> Iterable[tuple[str, list[Extraction]]]:
    """`lines` can be read more than once."""
    start = list(islice(lines, limits.EXTRACT_CHARACTERS))
    text = "\n".join(line.rstrip("\r\n") for line in start)
    if len(text) < limits.EXTRACT_CHARACTERS - 1 and (
        found := _post(BuildOptions(extractor=extractor), "extract", text=text, by_sentence=True)
    ):
        return [(each["sentence"], list(map(Extraction.of, each["tuples"]))) for each in found]
    return kgstore.extract(lines, extractor)


class ServedStore(KGStore):
    """What the service refuses or fails to do is done here, and so fails in the usual words."""

    def ask(
        self, question: str | OpenQuestion, reasoning: Reasoning | None = None, *, wait: bool = True
    ) -> Reply:
        found = _post(self._options, "ask", **self._asking(question, reasoning))
        return _read(Reply, found) if found else super().ask(question, reasoning, wait=wait)

    def search(
        self,
        question: str | OpenQuestion,
        reasoning: Reasoning | None = None,
        *,
        top: int = 5,
        wait: bool = True,
    ) -> Search:
        if found := _post(self._options, "search", top=top, **self._asking(question, reasoning)):
            return _read(Search, found)
        return super().search(question, reasoning, top=top, wait=wait)

    # For the rest, the service stores the graphs, and they are read from here.

    def build(
        self,
        questions: Iterable[Question],
        *,
        on_error: OnError | None = None,
        ray: str | None = None,
        workers: int | None = None,
    ) -> BuildReport:
        built: list[int] = []
        if not ray and workers is None:
            questions = self._built(questions, built.append)
        report = super().build(questions, on_error=on_error, ray=ray, workers=workers)
        return replace(report, built=report.built + sum(built))

    def answer_all(
        self, questions: Iterable[Question], *rest: Any, **named: Any
    ) -> Iterator[Result]:
        return super().answer_all(self._built(questions), *rest, **named)

    def evaluate(self, questions: Iterable[Question], *rest: Any, **named: Any) -> Evaluation:
        return super().evaluate(self._built(questions), *rest, **named)

    def evaluate_open(
        self, questions: Iterable[OpenQuestion], *rest: Any, **named: Any
    ) -> OpenEvaluation:
        def asked() -> Iterator[OpenQuestion]:
            for question in tracked(questions, "Asking", "question"):
                _post(self._options, "ask", relay=False, **self._asking(question, None))
                yield question

        return super().evaluate_open(asked(), *rest, **named)

    def infer(self, situations: Iterable[str], **named: Any) -> Iterator[Situation]:
        wanted = {name: named[name] for name in ("person", "relations") if name in named}

        def post(text: str) -> None:
            _post(self._options, "infer", text=text, corpus=self._options.corpus, **wanted)

        def inferred() -> Iterator[str]:
            with ThreadPoolExecutor(_TOGETHER) as threads:
                for some in batched(situations, _TOGETHER):
                    list(threads.map(post, some))
                    yield from some

        return super().infer(inferred(), **named)

    def emotions(self, story: str, character: str, *rest: Any, **named: Any) -> Emotions:
        _post(self._options, "emotions", relay=False, text=story, character=character)
        return super().emotions(story, character, *rest, **named)

    def _asking(self, question: str | OpenQuestion, given: Reasoning | None) -> dict[str, Any]:
        asked = OpenQuestion(question=question) if isinstance(question, str) else question
        return {
            "question": asked.question,
            "id": asked.id,
            "corpus": self._options.corpus,
            "method": given and given.method,
            "beta": given and given.beta,
        }

    def _built(
        self, questions: Iterable[Question], on_built: Callable[[int], object] = int
    ) -> Iterator[Question]:
        options = self._options
        for some in batched(tracked(questions, "Building", "question"), limits.BATCH):
            missing = [q for _, questions in self._pipeline.missing(some) for q in questions]
            place = {"corpus": options.corpus, "kind": options.kind}
            report = missing and _post(
                options, "build", relay=False, questions=_records(missing), **place
            )
            on_built(report["built"] if report else 0)
            yield from some


def _records(questions: Sequence[Question]) -> list[dict[str, Any]]:
    return [{k: v for k, v in asdict(question).items() if k != "origin"} for question in questions]


def _post(options: BuildOptions, route: str, *, relay: bool = True, **body: Any) -> Any:
    """None unless it succeeds. With `relay`, the service's notes are given here."""
    while address := find(options):
        try:
            with closing(HTTPConnection(address.host, address.port)) as connection:
                headers = {"Authorization": f"Bearer {address.token}"}
                connection.request("POST", f"/v1/{route}", json.dumps(body), headers)
                reply = connection.getresponse()
                content = reply.read()
        except (OSError, HTTPException):
            break
        if reply.status == HTTPStatus.OK:
            for note in json.loads(reply.getheader(NOTES_HEADER, "[]")) if relay else ():
                log.warning("%s", note)
            return json.loads(content)
        if reply.status not in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.CONFLICT):
            break
        log.info("Waiting for the service at %s", address.url)
        time.sleep(limits.RETRY_SECONDS)
    return None


def _read(kind: type[T], value: Any) -> T:
    from pydantic import TypeAdapter

    return TypeAdapter(kind).validate_python(value)
