"""Joins the builder of open questions to the store. Models load only when something is missing."""

import json
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from weakref import WeakValueDictionary

from kgstore.asking.builder import build
from kgstore.asking.spelling import corrected
from kgstore.asking.surveys import surveyed
from kgstore.core.errors import ChangedError
from kgstore.core.keys import content_key
from kgstore.corpus.extracting import extraction_versions, unextracted_documents
from kgstore.corpus.walking import Walker
from kgstore.models import running, source
from kgstore.store import readings, replies
from kgstore.store.corpus import find_corpus, watching
from kgstore.store.database import Database, Row, Transaction
from kgstore.store.retrying import unchanged
from kgstore.store.science import is_current
from kgstore.store.settings import Settings
from kgstore.values.asking import OpenQuestion
from kgstore.values.options import OPEN, BuildOptions, Reasoning
from kgstore.values.replies import Reply
from kgstore.values.request import Request
from kgstore.values.walk import RankWeights, WalkWeights

BUILDER_VERSION = 2
"""Raise it when the same options would build another graph."""
WRITER_VERSION = 1
"""The same for the prompt of `llm`, and the check of its sentences."""
_CHOSEN = ("corpus", "span_reader", "reranker", "judge", "llm", "parts")


class OpenSolver:
    def __init__(
        self, database: Database, options: BuildOptions, note: Callable[[str], None]
    ) -> None:
        self._database = database
        self._options = options
        self._note = note
        self._building = WeakValueDictionary[str, threading.Lock]()
        reader, judge = source.span_reader(options), source.optional(options.judge, source.JUDGE)
        reranker = source.optional(options.reranker, source.RERANKER)
        self.settings = Settings(
            OPEN,
            options.llm or reader.name,
            {
                "builder": BUILDER_VERSION,
                "corpus": options.corpus,
                # A corpus keeps its encoder for life, so the choice is no part of the settings.
                **extraction_versions(replace(options, encoder=None))._asdict(),
                "walk": content_key(WalkWeights(), RankWeights())[:12],
                "reranker": reranker and reranker.digest,
                "parts": options.parts and options.parts.name,
                "span_reader": reader.digest,
                "judge": judge and judge.digest,
                "llm": options.llm,
                **({"writer": [WRITER_VERSION, options.llm_budget]} if options.llm else {}),
            },
        )

    def pick(self, graphs: Sequence[Row]) -> Row | None:
        """Ours; or else one that another version of kgstore built with the same options."""
        alike = [graph for graph in graphs if self.settings.agrees(graph, _chosen(graph))]
        return max(alike, key=lambda graph: graph["settings"] == self.settings.key, default=None)

    def parameters(self, reasoning: Reasoning, graph: Row | None = None) -> Row:
        return replies.query_parameters(reasoning, graph)

    def recall(self, request: Request) -> Reply | None:
        """The stored answer, if it is current."""
        self.parameters(request.reasoning)  # refuses a bad one before any work
        graph = self._current(request.question)
        return self._reply(request, graph) if graph else None

    def ask(self, request: Request) -> Reply:
        # So that threads do not build one graph twice. A language model serves several at once.
        turn = request.question.key if self._options.llm else ""
        with self._building.setdefault(turn, threading.Lock()):
            if not self._current(request.question):
                write = self._build(request)
                if not request.store:
                    return self._database.rehearse(partial(self._unstored, request, write))
                self._database.transact(write)
        return self._reply(request, self._stored(request.question))

    def _unstored(
        self, request: Request, write: Callable[[Transaction], None], transaction: Transaction
    ) -> Reply:
        """The same queries give its reply, from a graph that is never committed."""
        write(transaction)
        (row,) = transaction.run(
            "read/graphs", keys=[self.settings.graph_key(request.question.key)]
        )
        return self.reply_of(transaction, request.question, row["graph"], request.reasoning)

    def reply_of(
        self,
        source: Database | Transaction,
        question: OpenQuestion,
        graph: Row,
        reasoning: Reasoning,
    ) -> Reply:
        """The graph of a question over the whole corpus holds no text: its query runs each time."""
        reply = replies.read_reply(source, question, graph, reasoning)
        is_survey = json.loads(graph.get("remarks", "{}")).get("survey")
        if not (is_survey and find_corpus(self._database, graph["corpus"])):
            return reply
        walker = Walker(self._database, replace(self._options, corpus=graph["corpus"]))
        counted = surveyed(question, corrected(question.question, reply.corrected), walker)
        if not counted:
            return reply
        early = "Some documents are not indexed yet, so this may be incomplete. " * bool(
            graph.get("provisional")
        )
        return replace(
            counted, corrected=reply.corrected, note=f"{early}{counted.note or ''}".strip() or None
        )

    def _reply(self, request: Request, graph: Row | None) -> Reply:
        question = request.question
        if not graph or graph.get("withdrawn"):
            raise ChangedError(f"The graph of question {question.id} keeps changing. Ask again.")
        with unchanged(
            f"The graph of question {question.id}", graph, lambda: self._stored(question)
        ):
            return self.reply_of(self._database, question, graph, request.reasoning)

    def _stored(self, question: OpenQuestion) -> Row | None:
        return self.pick(readings.graphs_of(self._database, question))

    def _current(self, question: OpenQuestion) -> Row | None:
        name, graph = self._options.corpus, self._stored(question)
        if not graph or not is_current(graph, corpus := find_corpus(self._database, name)):
            return None
        if not corpus:
            self._note(
                f"The corpus {name!r} is not here, so imported graphs are served as they are."
            )
        return graph if not corpus or graph["settings"] == self.settings.key else None

    def _build(self, request: Request) -> Callable[[Transaction], None]:
        """Returns what writes the graph."""
        database, options, question = self._database, self._options, request.question
        walker = Walker(database, options)
        unfinished = bool(unextracted_documents(database, walker.corpus, options))
        with watching(database, walker.corpus):
            graph = build(question, walker, options)
        if options.llm:
            from kgstore.asking.writing import written

            graph = written(request, graph, walker, options)
        graph = graph._replace(provisional=graph.provisional or unfinished)
        precision = running.precision(options)
        return readings.writing(self.settings, walker.corpus, question, graph, precision)


def _chosen(graph: Row) -> list[str]:
    """Of the options that a user chooses, those that its builder had."""
    return [name for name in _CHOSEN if name in json.loads(graph["options"])]
