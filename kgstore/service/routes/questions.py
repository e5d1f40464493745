"""Routes that may run a model."""

from collections.abc import Sequence
from contextlib import suppress

from fastapi import APIRouter, Request, Response

import kgstore
from kgstore import BuildReport, InputError, KGStore, Question, Reply, Result, Search
from kgstore.commonsense.thresholds import RULES
from kgstore.pipeline.emotions import Emotions
from kgstore.service import shapes
from kgstore.service.call import Call
from kgstore.values.options import SCIENCE
from kgstore.values.results import Situation

router = APIRouter(tags=["Questions"])


@router.post("/ask", response_model=Reply)
async def ask(request: Request, body: shapes.Ask) -> Response:
    """Answer an open question from a corpus. Unless it is sure, `answer` is null, and `outcome` is
    `excerpt`, with the quotes that speak to it, or `none`."""
    call, asked = Call(request, body.corpus), body.request()
    await call.await_text()
    if not (reply := await call.read(lambda store: store.recall(asked))):
        await call.await_graph()
        reply = await call.queue(lambda store: store.ask(asked))
    return call.reply(reply)


@router.post("/search", response_model=Search)
async def search(request: Request, body: shapes.Find) -> Response:
    """Find the passages of a corpus that bear on a question."""
    call, asked = Call(request, body.corpus), body.request()
    await call.await_text()
    await call.await_graph()
    return call.reply(await call.queue(lambda store: store.search(asked)))


@router.post("/answer", response_model=Result)
async def answer(request: Request, body: shapes.Answer) -> Response:
    """Pick a choice: from a corpus if there is one and no `context`, and else by common sense."""
    call = Call(request, body.corpus, body.kind)
    question, reasoning = body.asked(), body.reasoning()
    if not question.context or call.options.kind == SCIENCE:
        await call.await_text()
    result = await call.read(lambda store: store.recall(question, reasoning)) or await call.queue(
        lambda store: store.answer(question, reasoning), _build_all, question
    )
    return call.reply(result)


@router.post("/build", response_model=BuildReport)
async def build(request: Request, body: shapes.Build) -> Response:
    """Store the graphs of several questions. One that cannot be used costs the others nothing."""
    call, faults = Call(request, body.corpus, body.kind), list[InputError]()
    questions = []
    for number, given in enumerate(body.questions):
        try:
            questions.append(given.asked())
        except InputError as error:
            faults.append(InputError(f"questions.{number}: {error}"))
    await call.await_text()
    report = await call.queue(lambda store: store.build(questions, on_error=faults.append))
    if faults:
        raise InputError("\n".join(map(str, faults)))
    return call.reply(report)


@router.post("/infer", response_model=Situation)
async def infer(request: Request, body: shapes.Infer) -> Response:
    """Give and store the inferences about a situation."""
    if not body.text.strip():
        raise InputError("The text is empty.")
    call, wanted = Call(request, body.corpus), body.model_dump(exclude={"text", "corpus"})
    (found,) = await call.queue(
        lambda store: list(store.infer([body.text], **wanted)), _infer_all, body
    )
    return call.reply(found)


@router.post("/emotions", response_model=Emotions)
async def emotions(request: Request, body: shapes.Feel) -> Response:
    """Say which of Plutchik's eight emotions a character feels at the end of a story."""
    call, reasoning, rule = Call(request), body.reasoning(), body.thresholds or RULES[0]
    return call.reply(
        await call.queue(
            lambda s: s.emotions(body.text, body.character, reasoning, thresholds=rule)
        )
    )


@router.post("/extract", response_model=list[shapes.Tuple] | list[shapes.Sentence])
async def extract(request: Request, body: shapes.Extract) -> Response:
    """Give the Open IE tuples of a text. Nothing is stored."""
    call = Call(request)
    found = await call.queue(lambda _: list(kgstore.extract(body.text, call.options.extractor)))
    sentences = [(text, [each.record(text) for each in tuples]) for text, tuples in found]
    if body.by_sentence:
        return call.reply([{"sentence": text, "tuples": tuples} for text, tuples in sentences])
    return call.reply([record for _, tuples in sentences for record in tuples])


def _build_all(store: KGStore, questions: Sequence[Question]) -> None:
    store.build(questions, on_error=lambda _: None)


def _infer_all(store: KGStore, bodies: Sequence[shapes.Infer]) -> None:
    for person, relations in {(body.person, body.relations) for body in bodies}:
        texts = [
            body.text for body in bodies if (body.person, body.relations) == (person, relations)
        ]
        with suppress(InputError):  # its own request will say so
            list(store.infer(texts, person=person, relations=relations, on_error=lambda _: None))
