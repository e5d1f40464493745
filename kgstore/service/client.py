"""How commands leave the models' work to the service of their home, if one suits."""

import json
import select
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import asdict
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPResponse
from itertools import islice
from typing import Any, TypeVar

import kgstore
from kgstore import BuildOptions, KGStore, Question, Reply, Search
from kgstore.commonsense.situations import Wanted
from kgstore.core.errors import StalledError
from kgstore.core.progress import log, tracked
from kgstore.core.streams import batched
from kgstore.service import limits
from kgstore.service.address import NOTES_HEADER, Address, find
from kgstore.values.request import Request
from kgstore.values.tuples import Extraction

T = TypeVar("T")
_CHECK_SECONDS, _SILENT_SECONDS = 1, 7
_REFUSED_SECONDS = 20
_AVOIDED_SECONDS = 60


def open_store(options: BuildOptions) -> KGStore:
    return KGStore(options, remote=Client() if find(options) else None)


def extract(lines: Iterable[str], extractor: str) -> Iterable[tuple[str, list[Extraction]]]:
    """`lines` can be read more than once."""
    start = list(islice(lines, limits.EXTRACT_CHARACTERS))
    text, options = (
        "\n".join(line.rstrip("\r\n") for line in start),
        BuildOptions(extractor=extractor),
    )
    if len(text) < limits.EXTRACT_CHARACTERS - 1 and (
        found := Client().post(options, "extract", text=text, by_sentence=True)
    ):
        return [(each["sentence"], list(map(Extraction.of, each["tuples"]))) for each in found]
    return kgstore.extract(lines, extractor)


class Client:
    """A `Remote` over HTTP."""

    def __init__(self) -> None:
        self._avoided_until = 0.0

    def ask(self, options: BuildOptions, request: Request) -> Reply | None:
        body = _body(options, request)
        return _read(Reply, self.post(options, "ask", store=request.store, **body))

    def search(self, options: BuildOptions, request: Request) -> Search | None:
        return _read(
            Search, self.post(options, "search", top=request.top, **_body(options, request))
        )

    def build(self, options: BuildOptions, questions: Sequence[Question]) -> int:
        built, place = 0, {"corpus": options.corpus, "kind": options.kind}
        for some in batched(tracked(questions, "Building", "question"), limits.BATCH):
            records = [{k: v for k, v in asdict(q).items() if k != "origin"} for q in some]
            report = self.post(options, "build", relay=False, questions=records, **place)
            built += report["built"] if report else 0
        return built

    def infer(self, options: BuildOptions, texts: Sequence[str], wanted: Wanted) -> None:
        body: dict[str, Any] = {"person": wanted.person, "relations": wanted.relations}
        body["corpus"] = options.corpus
        with ThreadPoolExecutor(len(texts)) as threads:  # so that they share a batch
            list(threads.map(lambda text: self.post(options, "infer", text=text, **body), texts))

    def emotions(self, options: BuildOptions, story: str, character: str) -> None:
        self.post(options, "emotions", relay=False, text=story, character=character)

    def post(self, options: BuildOptions, route: str, *, relay: bool = True, **body: Any) -> Any:
        """None unless it succeeds. With `relay`, the service's notes are given here."""
        ends = time.monotonic() + _REFUSED_SECONDS
        while time.monotonic() > self._avoided_until and (address := find(options)):
            try:
                reply, content = _send(address, route, body)
            except TimeoutError:
                self._avoid(address, "does not answer: it is frozen or overloaded.")
                break
            except (OSError, HTTPException, ValueError):
                break
            if reply.status == HTTPStatus.OK:
                for note in json.loads(reply.getheader(NOTES_HEADER, "[]")) if relay else ():
                    log.warning("%s", note)
                return content
            if content.get("stalled"):  # working alone would wait as long again
                raise StalledError(content["detail"])
            if reply.status not in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.CONFLICT):
                break
            if time.monotonic() > ends:
                self._avoid(address, f"keeps refusing: {content['detail']}")
            else:
                log.info("Waiting for the service at %s", address.url)
                time.sleep(limits.RETRY_SECONDS)
        return None

    def _avoid(self, address: Address, why: str) -> None:
        log.warning("The service at %s %s Working without it.", address.url, why)
        self._avoided_until = time.monotonic() + _AVOIDED_SECONDS


def _send(address: Address, route: str, body: dict[str, Any]) -> tuple[HTTPResponse, Any]:
    """It waits for as long as the service shows that it is alive."""
    with closing(HTTPConnection(address.host, address.port, _SILENT_SECONDS)) as connection:
        headers = {"Authorization": f"Bearer {address.token}"}
        connection.request("POST", f"/v1/{route}", json.dumps(body), headers)
        while not select.select([connection.sock], [], [], _CHECK_SECONDS)[0]:
            # One that is stopping takes no new connection, but still answers this request.
            with (
                suppress(ConnectionError),
                closing(HTTPConnection(address.host, address.port, _SILENT_SECONDS)) as check,
            ):
                check.request("GET", limits.ALIVE)
                check.getresponse()
        reply = connection.getresponse()
        return reply, json.loads(reply.read())


def _body(options: BuildOptions, request: Request) -> dict[str, Any]:
    question, reasoning = request.question, request.reasoning
    asked = {"question": question.question, "id": question.id, "corpus": options.corpus}
    filters = question.filters._asdict() | {"where": dict(question.filters.where)}
    setting = {"history": [turn._asdict() for turn in question.turns], **filters}
    return asked | setting | {"method": reasoning.method, "beta": reasoning.beta}


def _read(kind: type[T], value: Any) -> T | None:
    if value is None:
        return None
    from pydantic import TypeAdapter

    return TypeAdapter(kind).validate_python(value)
