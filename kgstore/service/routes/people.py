"""Routes for what is the caller's own: their token, and the questions that they have asked."""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Path, Request, Response

import kgstore
from kgstore import Asked, Explanation, InputError, Reply, Token
from kgstore.core.errors import MissingError
from kgstore.core.limits import ID_CHARACTERS
from kgstore.core.progress import collecting
from kgstore.service import shapes
from kgstore.service.call import Call, service_of, usual_corpus
from kgstore.service.routes.questions import replied
from kgstore.service.rules import READ, caller_of
from kgstore.store.catalog import Entry
from kgstore.values.options import OPEN

router = APIRouter(tags=["Histories"])
Id = Annotated[
    str,
    Path(min_length=1, max_length=ID_CHARACTERS, description="A question's id, or a graph's key."),
]


@router.get("/me", dependencies=[READ])
async def me(request: Request) -> shapes.Me:
    """Say who the token is, and what it may do."""
    return described(request, caller_of(request))


@router.post("/logout", status_code=204, dependencies=[READ])
async def logout(request: Request) -> None:
    """End a token that the login gave. Any other stays good."""
    request.app.state.access.log_out(request.headers)


@router.get("/questions", response_model=list[Entry], dependencies=[READ])
async def questions(
    request: Request,
    limit: shapes.Limit = 100,
    offset: shapes.Offset = 0,
    corpus: shapes.Name | None = None,
) -> Response:
    """List the caller's stored graphs with their questions, newest first: of all corpora, or of
    one. `Kgstore-Total` counts them."""
    call = Call(request, corpus)
    return call.reply_page(
        await call.read(lambda s: call.history(s, narrow=True).graphs(offset=offset, limit=limit))
    )


@router.get("/history", response_model=list[Asked], dependencies=[READ])
async def history(
    request: Request,
    corpus: shapes.Name | None = None,
    search: shapes.Words = "",
    limit: shapes.Limit = 100,
    offset: shapes.Offset = 0,
) -> Response:
    """List what the caller has asked of a corpus, the last first. `Kgstore-Total` counts it."""
    call = Call(request, corpus or usual_corpus(request, caller_of(request)))
    return call.reply_page(
        await call.read(
            lambda s: call.history(s, narrow=True).questions(search, offset=offset, limit=limit)
        )
    )


@router.delete("/questions", status_code=204, dependencies=[READ])
async def delete_questions(request: Request, corpus: shapes.Name | None = None) -> None:
    """Delete all the caller's questions: of all corpora, or of one."""
    call = Call(request, corpus)
    await call.read(lambda store: call.history(store, narrow=True).delete(None))


@router.delete("/questions/{id:path}", status_code=204, dependencies=[READ])
async def delete_question(request: Request, id: Id, corpus: shapes.Name | None = None) -> None:
    """Delete one of the caller's questions. Whoever else has asked it keeps it."""
    call = Call(request, corpus)
    await call.read(lambda store: call.history(store, narrow=True).delete(id))


@router.post("/questions/{id:path}/reply", response_model=shapes.Reopened, dependencies=[READ])
async def reopen(request: Request, id: Id, corpus: shapes.Name | None = None) -> Response:
    """Give today's reply to an open question of the caller's, and say if the documents changed."""
    call = Call(request, corpus)
    asked = await call.read(lambda store: call.history(store).question(id))
    if asked.kind != OPEN:
        raise InputError(f"{id} is no open question. Its explanation has its result.")
    now, reply = await _reopened(call, asked)
    return call.reply({"changed": asked.changed, "asked": now, "reply": reply})


@router.get("/questions/{id:path}/explanation", response_model=Explanation, dependencies=[READ])
async def explanation(request: Request, id: Id, corpus: shapes.Name | None = None) -> Response:
    """Say why a stored question got its answer. If its text was removed, it is answered anew."""
    call = Call(request, corpus)
    entry = await call.read(lambda store: call.history(store).graph(id))
    key, run = entry.graph, call.queue if entry.withdrawn else call.read
    if entry.withdrawn and entry.kind == OPEN:
        asked = await call.read(lambda store: call.history(store).question(entry.graph))
        key, run = (await _reopened(call, asked))[0].key, call.read
    return call.reply(await run(lambda store: store.explain(call.history(store).graph(key))))


@router.get("/questions/{id:path}/graph", response_model=shapes.Graph, dependencies=[READ])
async def graph(request: Request, id: Id, corpus: shapes.Name | None = None) -> Response:
    """Give a stored question's nodes and edges."""
    call = Call(request, corpus)
    return call.reply(await call.read(lambda store: store.graph(call.history(store).graph(id))))


@router.get("/questions/{id:path}", response_model=Asked, dependencies=[READ])
async def history_entry(request: Request, id: Id, corpus: shapes.Name | None = None) -> Response:
    """Give one entry of the caller's history, which says if the documents have changed since."""
    call = Call(request, corpus)
    return call.reply(await call.read(lambda store: call.history(store, narrow=True).question(id)))


def described(request: Request, caller: Token) -> shapes.Me:
    return shapes.Me(
        name=caller.name,
        corpus=usual_corpus(request, caller),
        corpora=list(caller.corpora) if caller.corpora else None,
        read_only=caller.read_only,
        query=caller.allow_query and service_of(request).cypher,
    )


async def _reopened(call: Call, asked: Asked) -> tuple[Asked, Reply | None]:
    """Without the assistant's turns, which are not kept, a follow-up is another question. So its
    stored graph serves while that is current, and then the other takes its place."""
    call.follow(asked.corpus)
    question = asked.open_question()
    same = question.key == asked.question_key
    if not same and not asked.changed:
        stored = await call.read(lambda s: s.explain(call.history(s).graph(asked.key)))
        return asked, stored.reply
    reply = await replied(call, kgstore.Request(question, extract=False))

    def settle(store: kgstore.KGStore) -> Asked:
        own = store.history(call.caller.name, [call.options.corpus])
        if not same:
            with suppress(MissingError):  # another request was quicker
                own.delete(asked.key)
        with collecting([]):  # that it has other graphs too
            return own.question(question.key)

    return await call.read(settle), reply
