"""Joins the builder of open questions to the store. Models load only when something is missing."""

import threading
from collections.abc import Callable, Sequence

from kgstore.asking.builder import build
from kgstore.asking.library import Library
from kgstore.core.errors import StoreError
from kgstore.core.keys import content_key
from kgstore.corpus.extracting import extraction_versions
from kgstore.corpus.walking import ChangedError, Walker, with_walker
from kgstore.models import running, source
from kgstore.store import readings
from kgstore.store.corpus import find_corpus
from kgstore.store.database import Database, Row
from kgstore.store.science import is_current
from kgstore.store.settings import Settings
from kgstore.values.asking import OpenQuestion
from kgstore.values.options import OPEN, BuildOptions, Reasoning
from kgstore.values.replies import Reply
from kgstore.values.walk import WalkWeights

BUILDER_VERSION = 1
"""Raise it when the same options would build another graph."""
_CHOSEN = ("corpus", "span_reader", "judge", "llm")
_ATTEMPTS = 4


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
                **extraction_versions(options)._asdict(),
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

    def ask(self, question: OpenQuestion, reasoning: Reasoning, *, wait: bool = True) -> Reply:
        parameters = self.parameters(reasoning)
        for _ in range(_ATTEMPTS):
            graph = self._current(question) or self._built(question, wait)
            if reply := graph and self._reply(question, graph, parameters):
                return reply
        raise StoreError(f"The graph of question {question.id} keeps being changed. Ask again.")

    def recall(self, question: OpenQuestion, reasoning: Reasoning) -> Reply | None:
        parameters, graph = self.parameters(reasoning), self._current(question)
        return self._reply(question, graph, parameters) if graph else None

    def _reply(self, question: OpenQuestion, graph: Row, parameters: Row) -> Reply | None:
        # Neo4j shows a query what others commit while it runs, such as this graph's successor.
        try:
            reply = readings.read_reply(self._database, question, graph["kg_key"], parameters)
        except StoreError:
            if self._stored(question) == graph:
                raise
            return None
        return reply if self._stored(question) == graph else None

    def _stored(self, question: OpenQuestion) -> Row | None:
        return self.pick(readings.graphs_of(self._database, question))

    def _current(self, question: OpenQuestion) -> Row | None:
        name = self._options.corpus
        corpus, graph = find_corpus(self._database, name), self._stored(question)
        if graph and not corpus:
            self._note(f"The corpus {name!r} is not here, so stored graphs are served as they are.")
            return graph
        if graph and corpus and graph["settings"] == self.settings.key:
            return graph if is_current(graph, corpus) else None
        return None

    def _built(self, question: OpenQuestion, wait: bool) -> Row | None:
        def write(walker: Walker) -> None:
            graph = build(question.question, Library(walker, self._options))
            if self._options.llm:
                from kgstore.asking.writing import written

                graph = written(question.question, graph, self._options.llm)
            if not walker.whole:
                graph = graph._replace(provisional=True)
            precision = running.precision(self._options)
            if not readings.write_graph(
                self._database, self.settings, walker.corpus, question, graph, precision
            ):
                raise ChangedError

        with self._building:  # so that threads do not build one graph twice
            if not self._current(question):
                with_walker(self._database, self._options, write, wait=wait)
        return self._stored(question)
