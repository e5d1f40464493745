"""Joins the builder of open questions to the store. Models load only when something is missing."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace

from kgstore.asking.builder import build
from kgstore.asking.library import Library
from kgstore.core.errors import ChangedError
from kgstore.core.keys import content_key
from kgstore.corpus.extracting import extraction_versions, unextracted_documents
from kgstore.corpus.walking import Walker
from kgstore.models import running, source
from kgstore.store import readings
from kgstore.store.corpus import find_corpus, watching
from kgstore.store.database import Database, Row
from kgstore.store.retrying import unchanged
from kgstore.store.science import is_current
from kgstore.store.settings import Settings
from kgstore.values.asking import OpenQuestion
from kgstore.values.options import OPEN, BuildOptions, Reasoning
from kgstore.values.replies import Reply
from kgstore.values.request import Request
from kgstore.values.walk import WalkWeights

BUILDER_VERSION = 1
"""Raise it when the same options would build another graph."""
_CHOSEN = ("corpus", "span_reader", "judge", "llm")


class OpenSolver:
    def __init__(
        self, database: Database, options: BuildOptions, note: Callable[[str], None]
    ) -> None:
        self._database = database
        self._options = options
        self._note = note
        self._building = threading.Lock()
        reader, judge = source.span_reader(options), source.optional(options.judge, source.JUDGE)
        self.settings = Settings(
            OPEN,
            options.llm or reader.name,
            {
                "builder": BUILDER_VERSION,
                "corpus": options.corpus,
                # A corpus keeps its encoder for life, so the choice is no part of the settings.
                **extraction_versions(replace(options, encoder=None))._asdict(),
                "walk": content_key(WalkWeights())[:12],
                "span_reader": reader.digest,
                "judge": judge and judge.digest,
                "llm": options.llm,
            },
        )

    def pick(self, graphs: Sequence[Row]) -> Row | None:
        """Ours; or else one that another version of kgstore built with the same options."""
        alike = [graph for graph in graphs if self.settings.agrees(graph, _CHOSEN)]
        return max(alike, key=lambda graph: graph["settings"] == self.settings.key, default=None)

    def parameters(self, reasoning: Reasoning, _graph: Row | None = None) -> Row:
        return readings.query_parameters(reasoning)

    def recall(self, request: Request) -> Reply | None:
        """The stored answer, if it is current."""
        parameters, graph = self.parameters(request.reasoning), self._current(request.question)
        return self._reply(request.question, graph, parameters) if graph else None

    def ask(self, request: Request) -> Reply:
        question, parameters = request.question, self.parameters(request.reasoning)
        with self._building:  # so that threads do not build one graph twice
            if not self._current(question):
                self._build(question)
        return self._reply(question, self._stored(question), parameters)

    def _reply(self, question: OpenQuestion, graph: Row | None, parameters: Row) -> Reply:
        if not graph or graph.get("withdrawn"):
            raise ChangedError(f"The graph of question {question.id} keeps changing. Ask again.")
        with unchanged(
            f"The graph of question {question.id}", graph, lambda: self._stored(question)
        ):
            return readings.read_reply(self._database, question, graph["kg_key"], parameters)

    def _stored(self, question: OpenQuestion) -> Row | None:
        return self.pick(readings.graphs_of(self._database, question))

    def _current(self, question: OpenQuestion) -> Row | None:
        name = self._options.corpus
        corpus, graph = find_corpus(self._database, name), self._stored(question)
        if not graph or not is_current(graph, corpus):
            return None
        if not corpus:
            self._note(
                f"The corpus {name!r} is not here, so imported graphs are served as they are."
            )
        return graph if not corpus or graph["settings"] == self.settings.key else None

    def _build(self, question: OpenQuestion) -> None:
        database, options = self._database, self._options
        walker = Walker(database, options)
        partial = bool(unextracted_documents(database, walker.corpus, options))
        with watching(database, walker.corpus):
            graph = build(question.question, Library(walker, options))
        if options.llm:
            from kgstore.asking.writing import written

            graph = written(question.question, graph, options.llm)
        graph = graph._replace(provisional=graph.provisional or partial)
        precision = running.precision(options)
        readings.write_graph(database, self.settings, walker.corpus, question, graph, precision)
