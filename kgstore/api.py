"""The public entry point."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self

from kgstore.errors import InputError
from kgstore.evaluation.accuracy import Evaluation
from kgstore.evaluation.run import evaluate
from kgstore.options import BuildOptions, Reasoning
from kgstore.pipeline import Pipeline
from kgstore.questions.question import Question
from kgstore.questions.reader import OnError
from kgstore.results import BuildReport, Result
from kgstore.store.database import Database, Login
from kgstore.store.values import plain

QUERY_SECONDS = 60.0


class KGStore:
    """A connection to the store, with the models that `options` name, loaded when first needed.

    It uses the Neo4j that NEO4J_URI names, or else starts kgstore's own.
    Methods that take `on_error` pass it each question that cannot be used, and go on with the
    others. Without it they raise InputError.
    """

    def __init__(self, options: BuildOptions | None = None) -> None:
        self._options = options or BuildOptions()
        self._database = Database(Login.from_environment())
        self._pipeline = Pipeline(self._database, self._options)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connection. The managed Neo4j keeps running."""
        self._database.close()

    def build(
        self, questions: Iterable[Question], *, on_error: OnError | None = None
    ) -> BuildReport:
        """Build and store the graphs that are not stored yet."""
        before = self._pipeline.built
        taken = sum(len(chunk) for chunk in self._pipeline.stored(questions, on_error))
        return BuildReport(taken, self._pipeline.built - before)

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
            yield from self._pipeline.reason(chunk, reasoning or Reasoning())

    def evaluate(
        self,
        questions: Iterable[Question],
        reasoning: Reasoning | None = None,
        *,
        on_error: OnError | None = None,
    ) -> Evaluation:
        """Answer questions that have gold labels, and measure the accuracy."""
        return evaluate(self._pipeline, questions, reasoning or Reasoning(), on_error)

    def query(
        self,
        cypher: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        timeout: float = QUERY_SECONDS,
    ) -> Iterator[dict[str, Any]]:
        """Yield the rows of a read-only query."""
        if not cypher.strip() or not 0 < timeout < 1e9:
            raise InputError("Give a query, and a time limit above 0 seconds.")
        for record in self._database.query(cypher, dict(parameters or {}), timeout):
            yield {key: plain(value) for key, value in record.items()}
