"""Joins the commonsense builder to the store. The model is loaded only when a graph is missing."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from kgstore.commonsense.source import resolve
from kgstore.options import COMMONSENSE, BuildOptions, Decoding, Reasoning
from kgstore.questions.question import Question
from kgstore.settings import Settings
from kgstore.store.commonsense import write_graphs
from kgstore.store.database import Database, Row
from kgstore.store.questions import stored_graphs
from kgstore.store.reasoning import commonsense_parameters

if TYPE_CHECKING:
    from kgstore.commonsense.builder import Builder

BUILDER_VERSION = 1
"""Raise it when the same options would build another graph."""
_BATCH_INFERENCES = 288


class CommonsenseSolver:
    def __init__(self, database: Database, options: BuildOptions) -> None:
        self._database = database
        self._options = options
        self._source = resolve(options.model)
        decoding = Decoding.parse(options.decoding)
        self.batch_size = max(1, _BATCH_INFERENCES // (9 * decoding.width) ** max(1, options.hops))
        self.settings = Settings(
            COMMONSENSE,
            self._source.name,
            {
                "builder": BUILDER_VERSION,
                "weights": self._source.digest,
                "model_format": options.model_format,
                "hops": options.hops,
                "decoding": options.decoding.lower(),
                "seed": options.seed if decoding.samples else None,
            },
        )

    @cached_property
    def _builder(self) -> "Builder":
        from kgstore.commonsense.builder import Builder
        from kgstore.commonsense.model import KnowledgeModel

        return Builder(KnowledgeModel.load(self._source, self._options), self._options)

    def missing(self, questions: Sequence[Question]) -> list[Question]:
        stored = stored_graphs(self._database, self.settings, questions)
        return [question for question in questions if question.key not in stored]

    def check(self, question: Question) -> None:
        self._builder.check(question.context, question.question, question.choices)

    def build(self, questions: Sequence[Question]) -> None:
        write_graphs(self._database, self.settings, questions, self._builder.build(questions))

    def parameters(self, reasoning: Reasoning) -> Row:
        return commonsense_parameters(reasoning, reasoning.method_for(COMMONSENSE))
