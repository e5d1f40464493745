"""Finding each choice's supports. It runs no model."""

from collections.abc import Sequence
from typing import NamedTuple

from kgstore.corpus.index import find_supports, open_index
from kgstore.hypotheses.stems import stem_of
from kgstore.language.words import query_for
from kgstore.science.plain_facts import verdict_claims
from kgstore.store.corpus import require_corpus
from kgstore.store.database import Database
from kgstore.store.science import Searched
from kgstore.values.options import PAPER, BuildOptions
from kgstore.values.question import Question
from kgstore.values.science import Evidence


class Retrieved(NamedTuple):
    searched: Searched
    supports: dict[str, Evidence]
    """By the questions' keys."""


def retrieve(database: Database, options: BuildOptions, questions: Sequence[Question]) -> Retrieved:
    queries = [
        query_for(q.question, "") if verdict_claims(q) else query_for(stem_of(q).text, choice)
        for q in questions
        for choice in q.choices
    ]
    corpus = require_corpus(database, options.corpus)
    index = open_index(database, corpus)
    found = iter(find_supports(index, queries, paper=options.preset == PAPER))
    # With no version, the graph is checked again when it is next asked for.
    settled = require_corpus(database, options.corpus).version == corpus.version
    version = corpus.version if settled else ""
    supports: dict[str, Evidence] = {q.key: [next(found) for _ in q.choices] for q in questions}
    return Retrieved(Searched(corpus, version), supports)
