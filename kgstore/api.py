"""The public entry point."""

import copy
import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from itertools import islice
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Self, TextIO, Unpack, overload

from kgstore.analysis.coverage import note_coverage
from kgstore.analysis.entities import Entities
from kgstore.analysis.explanation import Explanation, explain, pick_graph
from kgstore.analysis.exporting import export
from kgstore.analysis.history import History
from kgstore.analysis.importing import ImportReport, import_file
from kgstore.analysis.named_queries import find_named
from kgstore.asking.search import search
from kgstore.cluster.build import build
from kgstore.cluster.extract import reader_at
from kgstore.commonsense.config import SITUATION
from kgstore.commonsense.situations import AT_ONCE, Inferrer, Wanted
from kgstore.commonsense.stories import question_for, read_labelled
from kgstore.core import limits
from kgstore.core.errors import InputError, MissingError, OnError
from kgstore.core.files import TextFile
from kgstore.core.progress import log
from kgstore.core.streams import batched
from kgstore.corpus import listing, removing
from kgstore.corpus.browsing import Browsing
from kgstore.corpus.changes import add
from kgstore.corpus.encoders import with_encoder
from kgstore.corpus.extracting import OnProgress, extract_corpus
from kgstore.corpus.surveying import Surveyor
from kgstore.corpus.uploading import add_text, dismiss_failure, index_upload
from kgstore.evaluation.accuracy import Evaluation
from kgstore.evaluation.emotions import EmotionEvaluation, evaluate_emotions
from kgstore.evaluation.marks import Marks
from kgstore.evaluation.open_questions import OpenEvaluation, evaluate_open
from kgstore.evaluation.run import evaluate
from kgstore.models.pool import POOL
from kgstore.pipeline.emotions import Emotions, emotions_of
from kgstore.pipeline.pipeline import Pipeline
from kgstore.pipeline.preparing import extract_for
from kgstore.pipeline.remote import Remote
from kgstore.pipeline.warming import warm
from kgstore.store import catalog, readings
from kgstore.store.catalog import Entry
from kgstore.store.connections import Connections
from kgstore.store.corpus import (
    backend,
    find_corpus,
    require_corpus,
)
from kgstore.store.database import Database, Login
from kgstore.store.questions import stored_question
from kgstore.store.retrying import retrying
from kgstore.store.subgraphs import read_subgraphs
from kgstore.store.values import plain
from kgstore.values.asking import OpenQuestion, Setting
from kgstore.values.contents import check_paging
from kgstore.values.filters import Filters, Narrowing
from kgstore.values.options import OPEN, SCIENCE, BuildOptions, Reasoning
from kgstore.values.question import Question
from kgstore.values.replies import Draft, Reply, Search
from kgstore.values.request import Request
from kgstore.values.results import BuildReport, CorpusChange, Result, Situation
from kgstore.values.surveys import Table

QUERY_SECONDS = 60.0


class KGStore(Browsing):
    """A connection to the store, with the models that `options` name, loaded when first needed.

    It uses the servers that `connections` or the environment name, or else starts its own Neo4j.
    Threads may share it.
    Methods that take `on_error` pass it each question that cannot be used, and go on with the
    others. Without it they raise InputError.
    """

    def __init__(
        self,
        options: BuildOptions | None = None,
        connections: Connections | None = None,
        *,
        remote: Remote | None = None,
    ) -> None:
        """`remote` is for kgstore's own commands, which leave the models' work to a service."""
        self._options, self._remote = options or BuildOptions(), remote
        self._database = Database(Login.of(connections or Connections()))
        self._pipeline = Pipeline(self._database, self._options, remote)
        self.finish_changes()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connection. The managed Neo4j keeps running."""
        POOL.close_processes()
        self._database.close()

    def with_options(self, options: BuildOptions) -> Self:
        """A store with other options, on the same connection. Closing one closes both."""
        other = copy.copy(self)
        other._options, other._pipeline = options, Pipeline(self._database, options, self._remote)
        return other

    def reconnect(self) -> None:
        """Start the managed Neo4j again if it has stopped, and follow it to its new port."""
        self._database.reconnect()

    def finish_changes(self) -> None:
        """Finish the removals and edits whose process was killed. Opening a store does so too."""
        removing.finish_interrupted(self._database)

    def warm(self, kind: str) -> None:
        """Load the models for `open`, `commonsense` or `science` questions now."""
        warm(self._options, kind)

    def build(
        self,
        questions: Iterable[Question],
        *,
        on_error: OnError | None = None,
        ray: str | None = None,
        workers: int | None = None,
    ) -> BuildReport:
        """Build and store the graphs that are not stored yet: in this process, or on `workers`
        of the Ray cluster at the address `ray`, which may be `local`."""
        if ray:
            return build(self._pipeline, questions, ray, workers, on_error)
        _refuse_workers(workers)
        return self._pipeline.build(questions, on_error)

    def answer(self, question: Question, reasoning: Reasoning | None = None) -> Result:
        """Answer a question, building its graph if need be."""
        (result,) = self.answer_all([question], reasoning)
        return result

    def answer_all(
        self,
        questions: Iterable[Question],
        reasoning: Reasoning | None = None,
        *,
        on_error: OnError | None = None,
    ) -> Iterator[Result]:
        """Answer many questions, in batches, and yield the results in order."""
        for chunk in self._pipeline.stored(questions, on_error):
            yield from self._pipeline.reason(chunk, self._reasoning(reasoning))

    def evaluate(
        self,
        questions: Iterable[Question],
        reasoning: Reasoning | None = None,
        *,
        on_error: OnError | None = None,
        on_result: Callable[[Result], object] | None = None,
    ) -> Evaluation:
        """Answer questions that have gold labels, and measure the accuracy."""
        reasoning = self._reasoning(reasoning)
        return evaluate(self._pipeline, questions, reasoning, on_error, on_result)

    def ask(
        self,
        question: str | OpenQuestion | Request,
        reasoning: Reasoning | None = None,
        *,
        wait: bool = True,
        store: bool = True,
        on_draft: Callable[[Draft], object] | None = None,
        **setting: Unpack[Setting],
    ) -> Reply:
        """Answer an open question from the corpus, or quote what speaks to it.
        Without `wait`, long documents count only as far as they have been extracted.
        Without `store`, nothing of the question is kept.
        `on_draft` is given the answer as it grows, if a language model writes one now.
        `history`, `source`, `where`, `since` and `until` are as an OpenQuestion has them."""
        request, solver = _request(question, reasoning, setting, wait=wait), self._pipeline.asking
        request = dataclasses.replace(
            request, store=store and request.store, on_draft=on_draft or request.on_draft
        )
        if self._remote and (reply := self._remote.ask(self._options, request)):
            return reply
        return retrying(lambda: solver.recall(request) or solver.ask(self._extracted(request)))

    def search(
        self,
        question: str | OpenQuestion | Request,
        reasoning: Reasoning | None = None,
        *,
        top: int = 5,
        wait: bool = True,
        **setting: Unpack[Setting],
    ) -> Search:
        """The passages of the corpus that bear on a question. Nothing is stored."""
        request = _request(question, reasoning, setting, top=top, wait=wait)
        if self._remote and (found := self._remote.search(self._options, request)):
            return found
        return retrying(lambda: search(self._database, self._options, self._extracted(request)))

    @overload
    def recall(self, question: Question, reasoning: Reasoning | None = None) -> Result | None: ...

    @overload
    def recall(
        self, question: str | OpenQuestion | Request, reasoning: Reasoning | None = None
    ) -> Reply | None: ...

    def recall(
        self, question: Question | str | OpenQuestion | Request, reasoning: Reasoning | None = None
    ) -> Result | Reply | None:
        """What `answer` or `ask` would give, if that is stored and current. No model runs."""
        if isinstance(question, Question):
            return retrying(lambda: self._pipeline.recall(question, self._reasoning(reasoning)))
        return retrying(lambda: self._pipeline.asking.recall(_request(question, reasoning, {})))

    def evaluate_open(
        self,
        questions: Iterable[OpenQuestion],
        reasoning: Reasoning | None = None,
        *,
        on_error: OnError | None = None,
        on_result: Callable[[Reply], object] | None = None,
    ) -> OpenEvaluation:
        """Ask questions that have `answers`, `needs` or `supports`, and measure the replies."""
        reasoning = self._reasoning(reasoning)
        return evaluate_open(self.ask, questions, reasoning, on_error, on_result)

    def add_to_corpus(
        self,
        paths: Iterable[str | PathLike[str]],
        *,
        encoding: str = "utf-8",
        on_error: OnError | None = None,
        sync: bool = False,
        dry_run: bool = False,
        meta: Mapping[str, object] | None = None,
    ) -> CorpusChange:
        """Add documents, or folders of them, to the corpus that the options name. With `sync`, also
        remove the stored files under these paths that no longer exist. A `dry_run` changes nothing,
        and gives its `actions`. Each document gets the fields of `meta`."""
        places, how = list(map(Path, _texts(paths))), (encoding, on_error)
        return add(
            self._database, self._options, places, *how, sync=sync, dry_run=dry_run, meta=meta
        )

    def add_text(self, name: str, text: str, *, meta: Mapping[str, object] | None = None) -> None:
        """Add a document that has no file, or replace the one of this name. It is read as the
        name's suffix says: `notes.md` as Markdown."""
        add_text(self._database, self._options.corpus, name, text, meta)

    def remove_from_corpus(
        self, paths: Iterable[str | PathLike[str]] | None, *, erase: bool = False
    ) -> CorpusChange:
        """Take out these files, by path or by name, or these folders; with None, the whole corpus.
        With `erase`, also delete the questions whose answers quoted any version of them."""
        chosen = None if paths is None else _texts(paths)
        return removing.remove(self._database, self._options.corpus, chosen, erase=erase)

    def remove_document(self, name: str, *, erase: bool = False) -> CorpusChange:
        """The same for one name, which is never taken for a path."""
        corpus = self._options.corpus
        return removing.remove(self._database, corpus, [name], erase=erase, paths=False)

    def index_upload(self, name: str | None = None) -> None:
        """Store the text of an upload that the service has queued, or of the oldest few."""
        index_upload(self._database, self._options.corpus, name)

    def dismiss_failure(self, name: str) -> None:
        """Forget an upload that failed. Any earlier version stays."""
        dismiss_failure(self._database, self._options.corpus, name)

    def corpora(self) -> list[dict[str, Any]]:
        """Each corpus: its name, backend, files, sentences, extracted, complete and encoder."""
        return listing.corpora(self._database)

    def corpus_files(self) -> list[dict[str, Any]]:
        """Each file of the corpus: its path, sentences, complete, source and uploaded; its date
        and version, and where they came from; what it supersedes or is a copy of; its fields."""
        return listing.files(self._database, self._options.corpus)

    def extract_corpus(
        self,
        *,
        tuple_vectors: bool = False,
        on_progress: OnProgress | None = None,
        ray: str | None = None,
        workers: int | None = None,
    ) -> int:
        """Store the tuples, entities and vectors of the passages that lack them; with
        `tuple_vectors`, embed each tuple too. Returns how many sentences it read.
        `on_progress` is often given the sentences that are done, and their total.
        `ray` and `workers` are as for `build`."""
        if not ray:
            _refuse_workers(workers)
        corpus = find_corpus(self._database, self._options.corpus)
        options = with_encoder(self._database, corpus, self._options) if corpus else self._options
        with reader_at(ray, workers, options) if ray else nullcontext() as reader:
            return extract_corpus(
                self._database,
                options,
                tuple_vectors=tuple_vectors,
                on_progress=on_progress,
                reader=reader,
            )

    def extract_for(self, asked: Request | Question, on_progress: OnProgress | None = None) -> None:
        """Do now the extraction that `ask`, `search` or `answer` would begin with."""
        extract_for(self._pipeline, asked, on_progress)

    def embed(self, *, replace: bool = False) -> int:
        """Embed the science graphs that lack these weights' vectors. Returns how many."""
        return self._pipeline.science.embed_stored(only=replace)

    def infer(
        self,
        situations: Iterable[str],
        *,
        person: str | None = None,
        relations: Iterable[str] = (),
        critic: float | None = None,
        on_error: OnError | None = None,
    ) -> Iterator[Situation]:
        """Yield the inferences about each situation, storing those that are new: about everyone
        in it or one `person`, along ATOMIC's nine relations or others, and with at least this
        score from the `critic`."""
        texts = [situations] if isinstance(situations, str) else situations
        wanted = Wanted.of(person, relations, critic)
        return self._inferrer(wanted).about(self._inferred_remotely(texts, wanted), on_error)

    def infer_corpus(
        self,
        *,
        person: str | None = None,
        relations: Iterable[str] = (),
        critic: float | None = None,
        on_error: OnError | None = None,
    ) -> Iterator[Situation]:
        """As `infer`, for each passage of the corpus, linked to its sentences and entities."""
        inferrer = self._inferrer(Wanted.of(person, relations, critic))
        self.extract_corpus()
        return inferrer.about_corpus(on_error)

    def emotions(
        self,
        story: str,
        character: str,
        reasoning: Reasoning | None = None,
        *,
        thresholds: str = "percentile",
    ) -> Emotions:
        """Which of Plutchik's eight emotions the character feels at the story's end."""
        reasoning = self._reasoning(reasoning)
        built = dataclasses.replace(
            self._options,
            device="auto",
            precision="auto",
            corpus=BuildOptions.corpus,
            reranker=None,
            parts=None,
        )
        if (built, reasoning) != (BuildOptions(), Reasoning()):
            log.warning("The thresholds suit the default models and weights, and these are others.")
        if self._remote:
            self._remote.emotions(self._options, story, character)
        return emotions_of(self._pipeline, question_for(story, character), reasoning, thresholds)

    def evaluate_emotions(
        self,
        path: str | PathLike[str],
        reasoning: Reasoning | None = None,
        *,
        limit: int | None = None,
        encoding: str = "utf-8",
        on_error: OnError | None = None,
    ) -> EmotionEvaluation:
        """Measure precision, recall and F1 on a StoryCommonsense file."""
        rows = list(islice(read_labelled(TextFile(Path(path), encoding), on_error), limit))
        return evaluate_emotions(self._pipeline, rows, self._reasoning(reasoning), on_error)

    def explain(self, id: str | Entry, reasoning: Reasoning | None = None) -> Explanation:
        """Why a stored question got its answer. `id` may also be a graph's key. One whose text has
        been removed is answered anew first."""

        def explained() -> Explanation:
            entry = self._entry(id)
            if entry.withdrawn and entry.kind != SITUATION:
                entry = self._answered_anew(entry)
            return explain(self._database, self._pipeline, entry, self._reasoning(reasoning))

        return retrying(explained)

    def page(self, explanation: Explanation) -> str:
        """An explanation as a self-contained HTML page, with the graph drawn."""
        from kgstore.analysis.page import render

        (subgraph,) = read_subgraphs(self._database, [explanation.graph], vectors=False)
        return render(explanation, subgraph)

    def graph(self, id: str | Entry) -> dict[str, Any]:
        """A stored question's graph, without vectors: its `key`, `nodes` and `edges`."""
        key = self._entry(id).graph
        for found in read_subgraphs(self._database, [key], vectors=False):
            nodes, edges = ([part._asdict() for part in parts] for parts in found[1:])
            return {"key": key, "nodes": nodes, "edges": edges}
        raise MissingError(f"The graph {key} was deleted while it was read.")

    def graphs(
        self, ids: Sequence[str] | None = None, *, offset: int = 0, limit: int | None = None
    ) -> list[Entry]:
        """The stored graphs, newest first: all, or those of these question ids or graph keys."""
        end = check_paging(offset, limit)
        if ids is None:
            return catalog.entries_between(self._database, offset, end)
        return catalog.entries(self._database, ids)[offset:end]

    def history(self, person: str | None = None, corpora: Sequence[str] | None = None) -> History:
        """What the holder of this token has asked, or the owner: of all corpora, or of these."""
        return History(self._pipeline, person, corpora)

    def marks(self, person: str | None = None, *, everyone: bool = False) -> Marks:
        """This person's verdicts on the corpus's replies, or the owner's."""
        return Marks(self._database, self._options.corpus, person, everyone)

    def stats(self) -> dict[str, dict[str, int]]:
        """How many `nodes` and `relationships` kgstore has stored, by label and type."""
        return catalog.counts(self._database)

    def delete(self, ids: Sequence[str]) -> int:
        """Delete these questions or graphs, keeping what others share. Returns the count."""
        doomed = catalog.entries(self._database, ids or [])
        catalog.delete(self._database, [entry.graph for entry in doomed])
        return len(doomed)

    def export(
        self, out: TextIO, ids: Sequence[str] | None = None, *, format: str = "jsonl"
    ) -> int:
        """Write graphs as `jsonl`, `graphml` or `csv`. Returns how many."""
        return export(self._database, out, ids, format)

    def import_file(
        self, path: str | PathLike[str], *, encoding: str = "utf-8", on_error: OnError | None = None
    ) -> ImportReport:
        """Store the graphs of an exported JSON Lines file."""
        return import_file(self._database, TextFile(Path(path), encoding), on_error)

    @property
    def entities(self) -> Entities:
        """Shows and corrects the corpus's entities. The query `main-entities` lists them."""
        return Entities(self._database, self._options.corpus, self.extract_corpus)

    def timeline(
        self,
        name: str,
        *,
        offset: int = 0,
        limit: int | None = None,
        extract: bool = True,
        **filters: Unpack[Narrowing],
    ) -> Table:
        """What the documents say about an entity or a topic, in order of date, the undated last.
        Without `extract`, only what has been extracted is known by its entities."""
        check_paging(offset, limit)
        chosen = _filters(filters)
        if extract:
            self.extract_corpus()

        def table() -> Table:
            corpus = require_corpus(self._database, self._options.corpus)
            return Surveyor(self._database, corpus).timeline(name, chosen, offset, limit)

        return retrying(table)

    def query(
        self,
        cypher: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        reasoning: Reasoning | None = None,
        timeout: float = QUERY_SECONDS,
        **filters: Unpack[Narrowing],
    ) -> Iterator[dict[str, Any]]:
        """Yield the rows of a read-only query: Cypher, or the name of one of kgstore's."""
        limits.check_text("query", cypher, limits.LINE_CHARACTERS)
        if not cypher.strip() or not 0 < timeout < 1e9:
            raise InputError("Give a query, and a time limit above 0 seconds.")
        values = dict(parameters or {})
        reasoning = self._reasoning(reasoning)
        if named := find_named(cypher, reasoning):
            cypher = named.text
            values = named.parameters(
                values, reasoning, self._options.weights, backend(self._database), _filters(filters)
            )
            if named.needs:
                note_coverage(self._database, values["corpus"], named.needs)
        elif _filters(filters):
            raise InputError("Filters are for named queries. In Cypher, use WHERE.")
        for record in self._database.query(cypher, values, timeout):
            yield {key: plain(value) for key, value in record.items()}

    def _extracted(self, request: Request) -> Request:
        """Reading never extracts, so this comes before it."""
        if request.extract:
            self.extract_for(request)
        return request

    def _entry(self, id: str | Entry) -> Entry:
        return id if isinstance(id, Entry) else pick_graph(self._database, self._pipeline, id)

    def _answered_anew(self, entry: Entry) -> Entry:
        log.warning("Text that %s was answered from has been removed. Asking it again.", entry.id)
        options = dataclasses.replace(self._options, corpus=entry.corpus or "", kind=SCIENCE)
        store = self.with_options(options)
        if entry.kind == OPEN:
            store.ask(question := readings.stored_question(self._database, entry.graph))
            key = question.key
        else:
            store.answer(with_choices := stored_question(self._database, entry.graph))
            key = with_choices.key
        return self.graphs([store._pipeline.reasoner(entry.kind).settings.graph_key(key)])[0]

    def _inferred_remotely(self, texts: Iterable[str], wanted: Wanted) -> Iterator[str]:
        for some in batched(texts, AT_ONCE):
            if self._remote:
                self._remote.infer(self._options, some, wanted)
            yield from some

    def _inferrer(self, wanted: Wanted) -> Inferrer:
        return Inferrer(self._database, self._options, wanted, self._pipeline.note)

    def _reasoning(self, given: Reasoning | None) -> Reasoning:
        return (given or Reasoning()).under(self._options.preset)


def _filters(given: Narrowing) -> Filters:
    dates = given.get("since"), given.get("until")
    return Filters.of(given.get("source", ()), given.get("where", {}), *dates)


def _refuse_workers(workers: int | None) -> None:
    if workers is not None:
        raise InputError("Workers need a cluster. Add --ray local, or --ray ADDRESS.")


def _request(
    question: str | OpenQuestion | Request,
    reasoning: Reasoning | None,
    setting: Setting,
    **rest: Any,
) -> Request:
    if isinstance(question, Request):
        return question
    if isinstance(question, OpenQuestion):
        asked = dataclasses.replace(question, **setting) if setting else question
    else:
        asked = OpenQuestion(question=question, **setting)
    return Request(asked, reasoning or Reasoning(), **rest)


def _texts(paths: Iterable[str | PathLike[str]]) -> list[str]:
    return [fspath(paths)] if isinstance(paths, str | PathLike) else [fspath(p) for p in paths]
