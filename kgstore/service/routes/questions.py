"""Routes that may run a model."""

from collections.abc import Sequence
from contextlib import suppress

from fastapi import APIRouter, Request, Response

import kgstore
from kgstore import BuildReport, InputError, KGStore, Question, Reply, Result, Search
from kgstore.commonsense.stories import question_for
from kgstore.commonsense.thresholds import RULES
from kgstore.pipeline.emotions import Emotions
from kgstore.service import shapes
from kgstore.service.call import Call
from kgstore.service.rules import READ
from kgstore.values.options import SCIENCE
from kgstore.values.results import Situation

router = APIRouter(tags=["Questions"])


@router.post("/ask", response_model=Reply, dependencies=[READ])
async def ask(request: Request, body: shapes.Ask) -> Response:
    """Answer an open question from a corpus. Unless it is sure, `answer` is null, and `outcome` is
    `excerpt`, with the quotes that speak to it, or `none`."""
    call = Call(request, body.corpus)
    return call.reply(await replied(call, body.request()))


async def replied(call: Call, asked: kgstore.Request) -> Reply:
    question = asked.question
    await call.await_text()
    if reply := await call.read(lambda s: call.recalled(s, s.recall(asked), question, asked.store)):
        return reply
    await call.await_graph(asked)
    if asked.store:
        await call.read(lambda store: call.history(store).add(question))
    return await (call.write if call.options.llm else call.queue)(lambda store: store.ask(asked))


@router.post("/search", response_model=Search, dependencies=[READ])
async def search(request: Request, body: shapes.Find) -> Response:
    """Find the passages of a corpus that bear on a question."""
    call, asked = Call(request, body.corpus), body.request()
    await call.await_text()
    await call.await_graph(asked)
    return call.reply(await call.queue(lambda store: store.search(asked)))


@router.post("/answer", response_model=Result, dependencies=[READ])
async def answer(request: Request, body: shapes.Answer) -> Response:
    """Pick a choice: from a corpus if there is one and no `context`, and else by common sense."""
    call = Call(request, body.corpus, body.kind)
    question, reasoning = body.asked(), body.reasoning()
    if from_corpus := _is_from_corpus(call, question):
        await call.await_text()
    if result := await call.read(
        lambda store: call.recalled(store, store.recall(question, reasoning), question, body.store)
    ):
        return call.reply(result)
    if from_corpus:
        await call.extract_for(question)
    async with call.asking(question, keep=body.store):
        result = await call.queue(lambda s: s.answer(question, reasoning), _build_all, question)
    return call.reply(result)


@router.post("/build", response_model=BuildReport, dependencies=[READ])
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
    if first := next((q for q in questions if _is_from_corpus(call, q)), None):
        await call.extract_for(first)
    async with call.asking(*questions, keep=True):
        report = await call.queue(lambda store: store.build(questions, on_error=faults.append))
    if faults:
        raise InputError("\n".join(map(str, faults)))
    return call.reply(report)


@router.post("/infer", response_model=Situation, dependencies=[READ])
async def infer(request: Request, body: shapes.Infer) -> Response:
    """Give and store the inferences about a situation."""
    if not body.text.strip():
        raise InputError("The text is empty.")
    call, wanted = Call(request, body.corpus), body.model_dump(include={"person", "relations"})
    situation = await call.read(lambda store: store.history().situation(body.text, **wanted))
    async with call.asking(situation, keep=body.store):
        (found,) = await call.queue(
            lambda s: list(s.infer([body.text], critic=body.critic, **wanted)), _infer_all, body
        )
    return call.reply(found)


@router.post("/emotions", response_model=Emotions, dependencies=[READ])
async def emotions(request: Request, body: shapes.Feel) -> Response:
    """Say which of Plutchik's eight emotions a character feels at the end of a story."""
    call, reasoning, rule = Call(request), body.reasoning(), body.thresholds or RULES[0]
    async with call.asking(question_for(body.text, body.character), keep=body.store):
        felt = await call.queue(
            lambda s: s.emotions(body.text, body.character, reasoning, thresholds=rule)
        )
    return call.reply(felt)


@router.post(
    "/extract", response_model=list[shapes.Tuple] | list[shapes.Sentence], dependencies=[READ]
)
async def extract(request: Request, body: shapes.Extract) -> Response:
    """Give the Open IE tuples of a text. Nothing is stored."""
    call = Call(request)
    found = await call.queue(lambda _: list(kgstore.extract(body.text, call.options.extractor)))
    sentences = [(text, [each.record(text) for each in tuples]) for text, tuples in found]
    if body.by_sentence:
        return call.reply([{"sentence": text, "tuples": tuples} for text, tuples in sentences])
    return call.reply([record for _, tuples in sentences for record in tuples])


def _is_from_corpus(call: Call, question: Question) -> bool:
    return not question.context or call.options.kind == SCIENCE


def _build_all(store: KGStore, questions: Sequence[Question]) -> None:
    store.build(questions, on_error=lambda _: None)


def _infer_all(store: KGStore, bodies: Sequence[shapes.Infer]) -> None:
    for person, relations in {(body.person, body.relations) for body in bodies}:
        texts = [
            body.text for body in bodies if (body.person, body.relations) == (person, relations)
        ]
        with suppress(InputError):  # its own request will say so
            list(store.infer(texts, person=person, relations=relations, on_error=lambda _: None))
