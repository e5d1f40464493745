"""`kgstore ask` and `kgstore search`."""

import textwrap
from collections.abc import Sequence
from contextlib import closing
from typing import Any

import click

from kgstore import BuildOptions, Hit, Path, Reasoning, Reply
from kgstore.analysis.browser import with_parameters
from kgstore.asking.search import search_query
from kgstore.core.progress import tracked
from kgstore.corpus.extracting import extract_corpus
from kgstore.service.client import open_store
from kgstore.store.database import Database, Login
from kgstore.values.replies import LINK
from kgstore.values.request import Request

from . import options, source
from .output import show, show_json

_NEAREST, _SNIPPET = 3, 300

shared = options.together(
    source.text_argument,
    options.corpus,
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
def ask(as_json: bool, **given: Any) -> None:
    """Answer an open question from a corpus, with quotes; or say that it is not found.

    \b
    kgstore ask "Who chairs the company that built the Velm pump?"
    kgstore ask --file questions.txt --corpus manuals --json
    """
    building, reasoning = options.gather(BuildOptions, given), options.gather(Reasoning, given)
    with source.open_questions(given) as (questions, _), open_store(building) as store:
        for question in tracked(questions, "Asking", "question"):
            reply = store.ask(Request(question, reasoning))
            if as_json:
                show_json(reply.to_dict())
            else:
                _show_reply(reply, headed=given["text"] in (None, "-"))


@click.command()
@shared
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
            _show_passages(found.passages)


def _show_reply(reply: Reply, *, headed: bool) -> None:
    if headed:
        show(f"[{reply.id}] {reply.question}")
    if reply.answer is None:
        show("Not found. The nearest passages:")
        _show_passages(reply.passages[:_NEAREST])
    else:
        show(f"{reply.answer} ({reply.probability:.2f})")
        _show_path(reply.paths[0])
    show("" if headed else f"  More: kgstore explain {reply.id}")


def _show_path(path: Path) -> None:
    for step in path.steps:
        if step.relation == LINK:
            show(f"  {step.text}")
        else:
            show(textwrap.indent(f'{step.origin}: "{step.text}"', " " * 6))


def _show_passages(passages: Sequence[Hit]) -> None:
    for hit in passages:
        under = hit.heading.rpartition(" > ")[2] or hit.title
        show(f"  {hit.score:.2f}  {hit.origin}  {under}".rstrip())
        text = " ".join(hit.text.split())
        show(f"        {text[:_SNIPPET]}{'…' * (len(text) > _SNIPPET)}")
