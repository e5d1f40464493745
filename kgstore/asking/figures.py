"""Figures with their units, and the arithmetic that a question asks of them."""

from collections.abc import Iterator, Sequence

from kgstore.values.asking import AnswerPath
from kgstore.values.documents import Sentence, StoredPassage


def with_scale(answer: str, sentence: Sentence) -> str:
    return answer


def figures(question: str, passages: Sequence[StoredPassage]) -> Iterator[AnswerPath]:
    yield from ()
