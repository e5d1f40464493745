"""From questions to results. It keeps nothing of one call for the next, so threads can share it."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from operator import length_hint
from typing import Protocol

from kgstore.asking.solver import OpenSolver
from kgstore.commonsense.solver import CommonsenseSolver
from kgstore.commonsense.stories import EmotionQuestion
from kgstore.core.background import Background
from kgstore.core.errors import ChangedError, InputError, OnError, report
from kgstore.core.progress import Notes, bar
from kgstore.core.streams import batched
from kgstore.pipeline.asker import OpenAsker
from kgstore.pipeline.remote import Remote
from kgstore.science.solver import ScienceSolver
from kgstore.store.corpus import find_corpus, list_corpora
from kgstore.store.database import Database, Row
from kgstore.store.questions import stored_graphs
from kgstore.store.reasoning import to_result, whole_rows
from kgstore.store.retrying import retrying
from kgstore.store.science import is_current
from kgstore.store.settings import Settings
from kgstore.values.options import (
    COMMONSENSE,
    EMOTIONS,
    KINDS,
    OPEN,
    SCIENCE,
    BuildOptions,
    Reasoning,
)
from kgstore.values.question import Question
from kgstore.values.results import BuildReport, Result

CHUNK = 256


@dataclass(frozen=True, kw_only=True)
class _Everyday(Question):
    """It has no context, and nothing but common sense to be answered from."""


class Reasoner(Protocol):
    """What it takes to answer from the stored graphs of one kind."""

    settings: Settings

    def pick(self, graphs: Sequence[Row]) -> Row | None:
        """Of one question's stored graphs, the one that these options answer from."""

    def parameters(self, reasoning: Reasoning, graph: Row | None = None, /) -> Row:
        """For the kind's reasoning query: on this graph, or on those that it would build."""


class Solver(Reasoner, Protocol):
    """What it takes to build them in batches. Each call asks the store afresh."""

    @property
    def batch_size(self) -> int: ...

    def missing(self, questions: Sequence[Question]) -> list[Question]:
        """Those that cannot be answered from the store as it is."""

    def faults(self, questions: Sequence[Question]) -> dict[str, InputError]:
        """Why some of these cannot be built, by their keys."""

    def build(self, questions: Sequence[Question], writer: Background, /) -> int:
        """Store what is missing, perhaps through `writer`. Returns how many graphs that was."""


class Pipeline:
    def __init__(
        self,
        database: Database,
        options: BuildOptions,
        remote: Remote | None = None,
        *,
        embed: bool = True,
    ) -> None:
        self.remote = remote
        self.database = database
        self.options = options
        self.note = Notes()
        self._embed = embed
        # Threads take turns by the batch, so that they do not build one graph twice.
        self._building = threading.RLock()

    @cached_property
    def science(self) -> ScienceSolver:
        asker = partial(OpenAsker, self.database, self.options)
        return ScienceSolver(self.database, self.options, self.note, asker, embed=self._embed)

    @cached_property
    def commonsense(self) -> CommonsenseSolver:
        return CommonsenseSolver(self.database, self.options)

    @cached_property
    def asking(self) -> OpenSolver:
        return OpenSolver(self.database, self.options, self.note)

    @cached_property
    def emotions(self) -> CommonsenseSolver:
        return CommonsenseSolver(self.database, self.options, EMOTIONS)

    def kind_of(self, question: Question) -> str:
        if isinstance(question, EmotionQuestion):
            return EMOTIONS
        everyday = question.context or isinstance(question, _Everyday)
        return self.options.kind or (COMMONSENSE if everyday else SCIENCE)

    def placed(self, questions: Sequence[Question]) -> list[Question]:
        """With those marked for commonsense that have no corpus and no imported science graph."""
        science = [question for question in questions if self.kind_of(question) == SCIENCE]
        name = self.options.corpus
        if not science or self.options.kind or name != BuildOptions.corpus:
            return list(questions)
        if find_corpus(self.database, name):
            return list(questions)
        corpora = [corpus.name for corpus in list_corpora(self.database) if corpus.files]
        if name in corpora:  # on the other back end, which the science solver will say
            return list(questions)
        stored = stored_graphs(self.database, science)
        bare = {q.key for q in science if not any(is_current(g, None) for g in stored[q.key])}
        if bare:
            advice = f"pick one with --corpus: {', '.join(corpora)}"
            self.note(
                "With no context and no corpus, questions are answered by common sense alone. To "
                f"use documents, {advice if corpora else 'run `kgstore corpus add FOLDER`'}."
            )
        return [_Everyday(**asdict(q)) if q.key in bare else q for q in questions]

    def solver(self, kind: str) -> Solver:
        if kind == SCIENCE:
            return self.science
        return self.emotions if kind == EMOTIONS else self.commonsense

    def reasoner(self, kind: str) -> Reasoner:
        return self.asking if kind == OPEN else self.solver(kind)

    def stored(
        self, questions: Iterable[Question], on_error: OnError | None
    ) -> Iterator[list[Question]]:
        """The questions in order, a chunk at a time, once their graphs are in the store."""
        return (chunk for chunk, _ in self._chunks(questions, on_error))

    def build(self, questions: Iterable[Question], on_error: OnError | None) -> BuildReport:
        counts = [(len(chunk), built) for chunk, built in self._chunks(questions, on_error)]
        return BuildReport(sum(taken for taken, _ in counts), sum(built for _, built in counts))

    def store(self, questions: Sequence[Question], on_error: OnError | None = None) -> int:
        """Like `build`, for a few questions and with no progress bar. Returns the graphs built."""
        batches, _ = self._batches(questions, on_error)
        return sum(self._built(batches))

    def reason(self, questions: Sequence[Question], reasoning: Reasoning) -> list[Result]:
        """Answer questions whose graphs are stored."""
        return [
            self._result(question, rows, reasoning)
            for question, rows in zip(questions, self.rows(questions, reasoning), strict=True)
        ]

    def recall(self, question: Question, reasoning: Reasoning) -> Result | None:
        """None if a model would have to run."""
        (question,) = self.placed([question])
        if any(self.missing([question])):
            return None
        return self._result(question, self._rows([question], reasoning)[0], reasoning)

    def rows(self, questions: Sequence[Question], reasoning: Reasoning) -> list[list[Row]]:
        """For each question, the reasoning query's row for each choice."""

        def read() -> list[list[Row]]:
            try:
                return self._rows(questions, reasoning)
            except ChangedError:  # another thread or process replaced, withdrew or deleted one
                self.store(questions)
                raise

        return retrying(read)

    def graphs(self, questions: Sequence[Question]) -> dict[str, Row]:
        """The properties of the graph that each would be answered from, by the question's key."""
        stored = stored_graphs(self.database, questions)
        picked = {q.key: self.solver(self.kind_of(q)).pick(stored[q.key]) for q in questions}
        return {key: graph for key, graph in picked.items() if graph and "withdrawn" not in graph}

    def missing(self, chunk: Sequence[Question]) -> Iterator[tuple[Solver, list[Question]]]:
        """By solver, the distinct questions that the store cannot answer yet."""
        chunk = self.placed(chunk)
        golds = {question.key: question.gold for question in chunk if question.gold}
        for kind, asked in self._by_kind(chunk):
            solver = self.solver(kind)
            distinct = {q.key: replace(q, gold=golds.get(q.key)) for q in asked}
            if missing := retrying(partial(solver.missing, list(distinct.values()))):
                yield solver, missing

    def _chunks(
        self, questions: Iterable[Question], on_error: OnError | None
    ) -> Iterator[tuple[list[Question], int]]:
        done, progress = 0, None
        with ExitStack() as stack:
            for chunk in map(self.placed, batched(questions, CHUNK)):
                built = self._built_remotely(chunk)
                batches, refused = self._batches(chunk, on_error)
                done += len(chunk) - sum(len(batch) for _, batch in batches)
                if batches and progress is None:  # only now, so that its rate is that of building
                    total = length_hint(questions) or None
                    progress = stack.enter_context(bar("Building", total, "question", done))
                for count, (_, batch) in zip(self._built(batches), batches, strict=True):
                    built, done = built + count, done + len(batch)
                    if progress is not None:
                        progress.update(done - progress.n)
                if progress is not None:
                    progress.update(done - progress.n)
                yield [question for question in chunk if question.key not in refused], built

    def _built_remotely(self, chunk: Sequence[Question]) -> int:
        if not self.remote:
            return 0
        chunk = [question for question in chunk if self.kind_of(question) != EMOTIONS]
        return self.remote.build(self.options, [q for _, some in self.missing(chunk) for q in some])

    def _built(self, batches: Sequence[tuple[Solver, list[Question]]]) -> Iterator[int]:
        """Build each in turn, while the last one's vectors are written. Yields the counts."""
        with Background() as writer:
            for number, (solver, batch) in enumerate(batches, 1):
                with self._building:
                    count = retrying(partial(solver.build, batch, writer))
                    if number == len(batches):  # or the next thread would embed it again
                        writer.wait()
                yield count

    def _batches(
        self, chunk: Sequence[Question], on_error: OnError | None
    ) -> tuple[list[tuple[Solver, list[Question]]], set[str]]:
        """What is missing, in batches, and the keys that are refused. A batch is stored whole or
        not at all, so a resumed build forms the same ones, and rounds alike, as an unbroken one."""
        batches: list[tuple[Solver, list[Question]]] = []
        refused: set[str] = set()
        for solver, questions in self.missing(chunk):
            faults = solver.faults(questions)
            for question in questions:
                if fault := faults.get(question.key):
                    report(fault, question.origin or f"question {question.id}", on_error)
            refused.update(faults)
            if taken := [question for question in questions if question.key not in faults]:
                batches += [(solver, batch) for batch in batched(taken, solver.batch_size)]
        return batches, refused

    def _rows(self, questions: Sequence[Question], reasoning: Reasoning) -> list[list[Row]]:
        found: dict[tuple[str, str], list[Row]] = {}
        for kind, asked in self._by_kind(questions):
            solver = self.solver(kind)
            if reasoning.method not in (None, method := solver.parameters(reasoning)["method"]):
                self.note(f"{kind} questions have no method {reasoning.method}: using {method}.")
            graphs, rows = self.graphs(asked), dict[str, list[Row]]()
            for settings in {graph["settings"] for graph in graphs.values()}:
                alike = [graph for graph in graphs.values() if graph["settings"] == settings]
                rows |= whole_rows(
                    self.database, kind, alike, solver.parameters(reasoning, alike[0])
                )
            for question in asked:
                if (key := graphs.get(question.key, {}).get("kg_key")) not in rows:
                    raise ChangedError(
                        f"The graph of question {question.id} keeps being changed or deleted. Run "
                        f"the command again; if this repeats, run `kgstore delete {question.id}`."
                    )
                found[kind, question.key] = rows[key]
        return [found[self.kind_of(question), question.key] for question in questions]

    def _result(self, question: Question, rows: list[Row], reasoning: Reasoning) -> Result:
        kind = self.kind_of(question)
        method = reasoning.under(self.options.preset).method_for(kind)
        return to_result(rows, question, kind, method)

    def _by_kind(self, questions: Sequence[Question]) -> Iterator[tuple[str, list[Question]]]:
        for kind in (*KINDS, EMOTIONS):
            if asked := [question for question in questions if self.kind_of(question) == kind]:
                yield kind, asked
