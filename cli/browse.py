"""`kgstore browse`."""

import webbrowser
from contextlib import closing

import click

from kgstore import BuildOptions
from kgstore.analysis import browser
from kgstore.analysis.explanation import pick_graph
from kgstore.corpus.extracting import extract_corpus, unextracted_documents
from kgstore.pipeline.pipeline import Pipeline
from kgstore.runtime.style import browser_style
from kgstore.store.corpus import backend, list_corpora
from kgstore.store.database import Database, Login

from . import options
from .output import message, show


@click.command()
@click.argument("question_id", required=False)
@click.option("--no-open", is_flag=True, help="Only print the link.")
@click.option("--style", is_flag=True, help="Print the style command, for another Neo4j's Browser.")
@options.corpus
def browse(question_id: str | None, no_open: bool, style: bool, corpus: str | None) -> None:
    """Open Neo4j Browser, with the query for a question's graph, or for a corpus's main entities.

    \b
    kgstore browse soup
    kgstore browse --corpus minutes
    """
    if style:
        show(f":style {browser_style()}")
        return
    login, query = Login.from_environment(), None
    with closing(Database(login)) as database:
        if question_id is not None:
            entry = pick_graph(database, Pipeline(database, BuildOptions()), question_id)
            query = browser.graph_query(entry.graph)
        elif name := corpus or _largest_corpus(database):
            extract_corpus(database, BuildOptions(corpus=name))
            query = browser.entity_query(name, backend(database))
    if login.server is None:
        message("NEO4J_URI is set, so open that server's own Browser, and log in as you do there.")
        message("`kgstore browse --style` prints kgstore's colours for it.")
        show(query or "")
        return
    link = browser.link(login.server.start(), query)
    show(link)
    message(f"Log in as {login.username}, with the password in {login.server.password_file}")
    if not no_open and not webbrowser.open(link):
        message("No web browser could be opened here: open the link yourself.")


def _largest_corpus(database: Database) -> str | None:
    """Of those that have entities: a bare `browse` should not begin a long extraction."""
    ready = [
        corpus
        for corpus in list_corpora(database)
        if corpus.files and corpus.backend == backend(database)
        if not unextracted_documents(database, corpus, BuildOptions(corpus=corpus.name))
    ]
    return max(ready, key=lambda corpus: corpus.sentences).name if ready else None
