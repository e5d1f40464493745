"""Joins the science builder and KG² to the store. Models load only when something is missing."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from kgstore.core.background import Background, alongside
from kgstore.core.errors import InputError
from kgstore.core.progress import bar
from kgstore.core.streams import batched
from kgstore.corpus.extracting import new_tuples
from kgstore.documents import sentences
from kgstore.extraction import syntax
from kgstore.extraction.extractor import versioned
from kgstore.models import running, source
from kgstore.models.scorers import scorers_for
from kgstore.science.backing import Asker, Backed, backed
from kgstore.science.kg2.source import model_name
from kgstore.science.retrieval import retrieve
from kgstore.store import science
from kgstore.store.corpus import Corpus, find_corpus, require_corpus
from kgstore.store.database import Database, Row
from kgstore.store.embeddings import lacks_vectors, science_graphs
from kgstore.store.questions import stored_graphs
from kgstore.store.reasoning import query_parameters
from kgstore.store.settings import Settings
from kgstore.store.tuples import Extractions
from kgstore.values.options import PAPER, SCIENCE, SCORING, BuildOptions, Reasoning
from kgstore.values.question import Question
from kgstore.values.science import Findings, ScienceGraph

BUILDER_VERSION = 3
"""Raise it when the same options would build another graph."""
_CHOSEN = ("corpus", "judge", "reader")
_CPU_BATCH = 16


class _Stored(NamedTuple):
    graph: Row | None
    """The one that would be answered from."""
    current: bool


class ScienceSolver:
    def __init__(
        self,
        database: Database,
        options: BuildOptions,
        note: Callable[[str], None],
        asker: Callable[[], Asker],
        *,
        embed: bool = True,
    ) -> None:
        self._database = database
        self._options = options
        self._note = note
        self._embeds = embed
        self._scorers = scorers_for(options, SCIENCE)
        self._reader = source.optional(options.reader, source.LANGUAGE_MODEL)
        # With neither a reader nor a judge, KG² is wanted alone, and fast.
        alone = not self._reader and not any(scorer.digest for scorer in self._scorers)
        self._asker = None if alone or options.preset == PAPER else asker()
        self.settings = Settings(
            SCIENCE,
            options.extractor,
            {
                "builder": BUILDER_VERSION,
                "corpus": options.corpus,
                "filters": options.preset == PAPER,
                "splitter": sentences.version(),
                "parser": syntax.identity(),
                "extractor": versioned(options.extractor),
                "encoder": source.ENCODER.digest,
                "reader": self._reader and self._reader.digest,
                "asker": self._asker and self._asker.key,
                **{scorer.name: scorer.digest for scorer in self._scorers},
            },
        )

    @property
    def batch_size(self) -> int:
        # Capped, since a batch's vectors are written in one transaction.
        return min(2 * _CPU_BATCH, running.questions_at_once(_CPU_BATCH, self._options))

    def pick(self, graphs: Sequence[Row]) -> Row | None:
        """Ours; or else one that another version of kgstore built with the same options."""
        alike = [
            graph
            for graph in graphs
            if graph["model"] == self.settings.model and self.settings.agrees(graph, _CHOSEN)
        ]
        return max(alike, key=self._is_ours, default=None)

    def missing(self, questions: Sequence[Question]) -> list[Question]:
        stored = self._stored(questions, self._renewed(questions))
        return [
            question
            for question in questions
            if not stored[question.key].current or self._lacks_vectors(stored[question.key].graph)
        ]

    def faults(self, questions: Sequence[Question]) -> dict[str, InputError]:
        stored, faults = self._stored(questions), {}
        for question in (question for question in questions if not stored[question.key].current):
            try:
                require_corpus(self._database, self._options.corpus)
                if self._reader:
                    from kgstore.science.reader import using_reader

                    with using_reader(self._reader, self._options) as reader:
                        reader.check(question)
            except InputError as error:
                faults[question.key] = error
        return faults

    def build(self, questions: Sequence[Question], writer: Background) -> int:
        stored = self._stored(questions, self._renewed(questions))
        if new := [question for question in questions if not stored[question.key].current]:
            self._write(new)
            stored = self._stored(questions)
        unembedded = {
            q: g["kg_key"]
            for q, (g, _) in stored.items()
            if g and not g.get("withdrawn") and self._lacks_vectors(g)
        }
        if unembedded:
            from kgstore.science.kg2.embedder import embed

            embed(self._database, self._options, list(unembedded.values()), writer)
        return len({question.key for question in new} | unembedded.keys())

    def parameters(self, reasoning: Reasoning, graph: Row | None = None) -> Row:
        weights = query_parameters(reasoning.under(self._options.preset), SCIENCE, graph)
        return {**weights, "model": model_name(self._options.weights)}

    def embed_stored(self, *, only: bool) -> int:
        """Embed every stored graph that lacks these weights' vectors. Returns how many."""
        from kgstore.science.kg2.embedder import embed

        model, scoring = model_name(self._options.weights), self._options.vectors == SCORING
        keys = [
            graph["key"]
            for graph in science_graphs(self._database)
            if lacks_vectors(graph, model, scoring=scoring)
            or (only and len(graph["embedded_by"]) > 1)
        ]
        with bar("Embedding", len(keys), "graph") as progress, Background() as writer:
            for batch in batched(keys, self.batch_size):
                embed(self._database, self._options, batch, writer, only=only)
                progress.update(len(batch))
        return len(keys)

    def _stored(
        self, questions: Sequence[Question], renewed: Collection[str] = ()
    ) -> dict[str, _Stored]:
        name = self._options.corpus
        corpus = find_corpus(self._database, name)
        graphs, stored = stored_graphs(self._database, questions), {}
        walks = cache(partial(self._walks, corpus))
        for question in questions:
            graph = self.pick(graphs[question.key])
            usable = graph and (not corpus or self._is_ours(graph))
            current = question.key in renewed or bool(
                graph
                and usable
                and science.is_current(graph, corpus)
                and (graph.get("walked") or not walks())
            )
            if current and not corpus:
                self._note(
                    f"The corpus {name!r} is not here, so imported graphs are served as they are."
                )
            stored[question.key] = _Stored(graph, current)
        if corpus and not corpus.complete:
            self._note(f"The corpus {name!r} is partly loaded. `kgstore corpus add` resumes.")
        return stored

    def _renewed(self, questions: Sequence[Question]) -> set[str]:
        """Keep the graphs whose evidence a change of the corpus has left as it was. What the
        readings would be now, only the models can tell, so a graph that has or needs them goes."""
        stored = self._stored(questions)
        doubtful = {
            graph["kg_key"]: question
            for question in questions
            for graph, current in [stored[question.key]]
            if graph
            and not current
            and self._is_ours(graph)
            and not (graph.get("provisional") or graph.get("withdrawn") or graph.get("walked"))
        }
        corpus = find_corpus(self._database, self._options.corpus) if doubtful else None
        if not corpus or self._walks(corpus):
            return set()
        searched, supports = retrieve(self._database, self._options, list(doubtful.values()))
        found = {graph: supports[question.key] for graph, question in doubtful.items()}
        return {doubtful[graph].key for graph in science.renew(self._database, searched, found)}

    def _walks(self, corpus: Corpus | None) -> bool:
        """Whether a graph that is built now gets the walk's passages and the readings."""
        return bool(corpus and self._asker and self._asker.can_read(corpus))

    def _is_ours(self, graph: Row) -> bool:
        return bool(graph["settings"] == self.settings.key)

    def _lacks_vectors(self, graph: Row | None) -> bool:
        return self._embeds and lacks_vectors(
            graph or {}, model_name(self._options.weights), scoring=True
        )

    def _write(self, questions: Sequence[Question]) -> None:
        searched, supports = retrieve(self._database, self._options, questions)
        findings = [Findings((), ())] * len(questions)
        if self._asker and self._walks(searched.corpus):
            findings, searched = self._asker.read(questions), searched._replace(walked=True)
        elif self._asker:
            self._note(
                f"The corpus {searched.corpus.name!r} is not extracted, so choices are weighed by "
                "single sentences. After `kgstore corpus extract`, they get what `ask` reads too."
            )
        pairs = list(zip(questions, findings, strict=True))
        evidence = {q.key: backed(q, supports[q.key], found) for q, found in pairs}
        graphs, tuples = self._built(questions, evidence)
        built = [
            (q, replace(g, provisional=g.provisional or found.provisional, missing=found.missing))
            for (q, found), g in zip(pairs, graphs, strict=True)
        ]
        precision = running.precision(self._options)
        science.write_graphs(self._database, self.settings, searched, built, tuples, precision)

    def _built(
        self, questions: Sequence[Question], evidence: Mapping[str, Backed]
    ) -> tuple[list[ScienceGraph], Extractions]:
        from kgstore.models.encoder import using_encoder
        from kgstore.science import builder, weighing
        from kgstore.science.reader import using_reader

        graphs = builder.build(questions, evidence, self._options.extractor)
        if self._reader:
            with using_reader(self._reader, self._options) as reader:
                graphs = weighing.read(questions, graphs, reader)
        if not (scorers := [scorer for scorer in self._scorers if scorer.digest]):
            return graphs, self._new_tuples(evidence)
        with using_encoder(self._options) as encoder:
            marking = partial(weighing.with_evidence, questions, graphs, encoder)
            tuples, graphs = alongside(partial(self._new_tuples, evidence), marking)
        for scorer in scorers:
            graphs = weighing.judged(questions, graphs, scorer)
        return graphs, tuples

    def _new_tuples(self, evidence: Mapping[str, Backed]) -> Extractions:
        cited = [s.sentence for own in evidence.values() for found in own.supports for s in found]
        return new_tuples(self._database, self._options.extractor, cited)
