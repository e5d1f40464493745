"""Joins the commonsense builder to the store. A model is loaded only when its work is missing."""

from collections.abc import Sequence
from dataclasses import replace

from kgstore.commonsense import planning
from kgstore.commonsense.config import BuilderConfig
from kgstore.commonsense.critic import criticized
from kgstore.commonsense.events import read_stories
from kgstore.commonsense.framing import frame
from kgstore.commonsense.judging import judged
from kgstore.commonsense.linking import entities_of
from kgstore.commonsense.wording import Asked, read_question
from kgstore.core.background import Background
from kgstore.core.errors import InputError
from kgstore.models import running
from kgstore.store.commonsense import Made, read_graphs, write_graphs
from kgstore.store.database import Database, Row
from kgstore.store.questions import stored_graphs
from kgstore.store.reasoning import query_parameters
from kgstore.values.commonsense import CommonsenseGraph
from kgstore.values.options import COMMONSENSE, EMOTIONS, BuildOptions, Reasoning
from kgstore.values.question import Question
from kgstore.values.relations import SOCIAL

_BATCH_INFERENCES = 576
_EMOTIONAL = ("xIntent", "xEffect", "xReact", "oEffect", "oReact")  # pruning rule 6


class CommonsenseSolver:
    def __init__(self, database: Database, options: BuildOptions, kind: str = COMMONSENSE) -> None:
        self._database = database
        self._options = options
        self._config = BuilderConfig(database, options, kind)
        self.settings = self._config.settings()

    @property
    def batch_size(self) -> int:
        inferences = (len(SOCIAL) * self._config.decoding.width) ** max(1, self._options.hops)
        return running.questions_at_once(max(1, _BATCH_INFERENCES // inferences), self._options)

    def pick(self, graphs: Sequence[Row]) -> Row | None:
        return next((graph for graph in graphs if graph["settings"] == self.settings.key), None)

    def missing(self, questions: Sequence[Question]) -> list[Question]:
        stored = stored_graphs(self._database, questions)
        return [question for question in questions if not self.pick(stored[question.key])]

    def faults(self, questions: Sequence[Question]) -> dict[str, InputError]:
        originals, faults = self._originals(stored_graphs(self._database, questions)), {}
        if new := [question for question in questions if question.key not in originals]:
            with self._config.builder() as builder:
                for question in new:
                    try:
                        builder.check(question.context, self._asked(question), question.choices)
                    except InputError as error:
                        faults[question.key] = error
        return faults

    def build(self, questions: Sequence[Question], _writer: Background) -> int:
        """What another graph of the question holds already is copied, and not computed again."""
        config, stored = self._config, stored_graphs(self._database, questions)
        stored = {key: graphs for key, graphs in stored.items() if not self.pick(graphs)}
        if not (questions := [question for question in questions if question.key in stored]):
            return 0
        graphs = self._copies(self._originals(stored))
        if new := [question for question in questions if question.key not in graphs]:
            plans = self._plans(new)
            known = config.known([plan.context for plan in plans])
            with config.builder() as builder:
                graphs |= zip([q.key for q in new], builder.build(new, plans, known), strict=True)
        if config.judge.digest:
            graphs = dict(zip(graphs, criticized([*graphs.values()], config.judge), strict=True))
        for scorer in config.scorers:
            due = [q for q in questions if scorer.name not in graphs[q.key].verdicts]
            if scorer.digest and due:
                found = judged(due, [*map(self._asked, due)], [graphs[q.key] for q in due], scorer)
                graphs |= zip([question.key for question in due], found, strict=True)
        made = [
            Made(graph, config.story_key(graph.context), entities_of(graph))
            for graph in (graphs[question.key] for question in questions)
        ]
        write_graphs(
            self._database,
            self.settings,
            questions,
            made,
            running.precision(self._options),
            self._options.corpus,
        )
        return len(questions)

    def parameters(self, reasoning: Reasoning, graph: Row | None = None) -> Row:
        return query_parameters(reasoning.under(self._options.preset), self.settings.kind, graph)

    def _asked(self, question: Question) -> Asked:
        read = frame if self._config.by_events else read_question
        return read(question.context, question.question)

    def _plans(self, questions: Sequence[Question]) -> list[planning.Plan]:
        contexts = [question.context or question.question for question in questions]
        askeds, emotions = map(self._asked, questions), self.settings.kind == EMOTIONS
        if not self._config.by_events:
            relations = _EMOTIONAL if emotions else SOCIAL
            return [
                planning.from_whole(c, a, relations) for c, a in zip(contexts, askeds, strict=True)
            ]
        return [
            planning.for_question(story, asked, only_the_end=emotions)
            for story, asked in zip(read_stories(contexts), askeds, strict=True)
        ]

    def _originals(self, stored: dict[str, list[Row]]) -> dict[str, Row]:
        """For each question that has one, a graph with the inferences that ours would have."""
        return {
            question: graph
            for question, graphs in stored.items()
            for graph in reversed(graphs)
            if self.settings.agrees(graph, self._config.inferring)
        }

    def _copies(self, originals: dict[str, Row]) -> dict[str, CommonsenseGraph]:
        """Of these questions' stored graphs, with the verdicts of those scorers that are ours."""
        stored = read_graphs(self._database, [graph["kg_key"] for graph in originals.values()])
        copies = {}
        for question, original in originals.items():
            if graph := stored.get(original["kg_key"]):
                names = (scorer.name for scorer in self._config.scorers)
                same = [name for name in names if self.settings.agrees(original, [name])]
                if self._config.judge.name not in same:
                    bare = (i if i.flaw else replace(i, critic=None) for i in graph.inferences)
                    graph = replace(graph, inferences=tuple(bare))
                copies[question] = replace(graph, verdicts={n: graph.verdicts[n] for n in same})
        return copies
