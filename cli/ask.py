"""`kgstore ask` and `kgstore search`."""

import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict
from functools import partial
from typing import Any

import click

from kgstore import BuildOptions, Hit, InputError, KGStore, Reasoning, Reply
from kgstore.asking.search import search_query
from kgstore.core.progress import tracked
from kgstore.corpus.extracting import extract_corpus
from kgstore.service.client import open_store
from kgstore.store.database import Database, Login
from kgstore.store.queries import with_parameters
from kgstore.values.reply_text import nearest_heading, remarks, reply_text
from kgstore.values.request import Request

from . import options, source
from .conversation import converse
from .growing import GrowingText
from .output import message, show, show_csv, show_json

_SNIPPET = 300

shared = options.together(
    source.text_argument,
    options.corpus,
    options.filters,
    options.walk_method,
    options.beta,
    options.extractor,
    options.precision,
    options.device,
    options.as_json,
)


@click.command()
@shared
@options.asking
@options.judge
@click.option("--csv", "as_csv", is_flag=True, help="Print the reply's rows or quotes as CSV.")
@click.option("--cypher", is_flag=True, help="Print the query that counted its rows.")
@click.option("--no-store", is_flag=True, help="Keep neither the question nor its answer.")
def ask(as_json: bool, as_csv: bool, cypher: bool, no_store: bool, **given: Any) -> None:
    """Answer a question from a corpus, or quote what speaks to it. With no question, converse.

    \b
    kgstore ask "Who chairs the company that built the Velm pump?"
    kgstore ask "when is the inspection" --source minutes --since 2025-03
    kgstore ask --file questions.txt --corpus manuals --json
    """
    building, reasoning = options.gather(BuildOptions, given), options.gather(Reasoning, given)
    asking = partial(Request, reasoning=reasoning, store=not no_store)
    if as_csv or cypher:
        if given["text"] in (None, "-") or as_json + as_csv + cypher > 1:
            raise click.UsageError("Give one question, and one of --json, --csv and --cypher.")
        with source.open_questions(given) as (questions, _), open_store(building) as store:
            _show_table(store.ask(asking(next(iter(questions)))), cypher)
        return
    if given["text"] is None and not given["file"] and sys.stdin.isatty():
        filters = source.filters(given)
        with open_store(building) as store:
            converse(lambda question: _shown(store, asking(question), as_json), filters)
        return
    with source.open_questions(given) as (questions, _), open_store(building) as store:
        for question in tracked(questions, "Asking", "question"):
            request = asking(question)
            if given["text"] not in (None, "-"):
                _shown(store, request, as_json, more=not no_store)
            elif as_json:
                show_json(store.ask(request).to_dict())
            else:  # whole, since a progress bar shares the screen
                show(f"[{question.id}] {question.question}\n{reply_text(store.ask(request))}\n")


@click.command()
@shared
@options.reranker
@click.option("--top", default=5, show_default=True, help="How many passages.")
@click.option(
    "--cypher", is_flag=True, help="Print the walk's query for Browser, and do not run it."
)
def search(top: int, cypher: bool, as_json: bool, **given: Any) -> None:
    """Find the passages of a corpus that bear on a question.

    \b
    kgstore search "Who chairs the company that built the Velm pump?" --top 3
    """
    building, reasoning = options.gather(BuildOptions, given), options.gather(Reasoning, given)
    if cypher:
        with (
            source.open_questions(given) as (questions, _),
            closing(Database(Login.from_environment())) as database,
        ):
            extract_corpus(database, building)
            for request in (Request(question, reasoning, top) for question in questions):
                show(with_parameters(*search_query(database, building, request)))
        return
    with source.open_questions(given) as (questions, _), open_store(building) as store:
        for question in tracked(questions, "Searching", "question"):
            found = store.search(Request(question, reasoning, top))
            if as_json:
                show_json(found.to_dict())
                continue
            if given["text"] in (None, "-"):
                show(f"[{found.id}] {found.question}")
            for remark in remarks(found):
                show(remark)
            _show_passages(found.passages)


def _shown(store: KGStore, request: Request, as_json: bool, more: bool = False) -> Reply:
    """What a language model writes is printed as it comes."""
    if as_json:
        show_json((reply := store.ask(request)).to_dict())
        return reply
    with GrowingText() as text:
        reply = store.ask(request, on_draft=text.draft)
        below = f"More: kgstore explain {reply.id}" if more else ""
        text.end(f"{reply_text(reply)}\n{below}")
    return reply


def _show_table(reply: Reply, cypher: bool) -> None:
    if not cypher:
        show_csv(reply.table.rows if reply.table else map(asdict, reply.citations))
        message(" ".join([reply.working or f"The outcome is {reply.outcome}.", *remarks(reply)]))
    elif reply.table:
        show(reply.table.cypher)
    else:
        message("It was read from a few passages, and not counted over the whole corpus.")
        raise InputError(f"It has no such query. See `kgstore explain {reply.id} --cypher`.")


def _show_passages(passages: Sequence[Hit]) -> None:
    for hit in passages:
        under = nearest_heading(hit.heading) or hit.title
        show(f"  {hit.score:.2f}  {hit.origin}  {under}".rstrip())
        text = " ".join(hit.text.split())
        show(f"        {text[:_SNIPPET]}{'…' * (len(text) > _SNIPPET)}")
