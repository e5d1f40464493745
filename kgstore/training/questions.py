"""Questions to train on."""

from collections.abc import Iterable

from kgstore.core.errors import InputError
from kgstore.values.question import Question


def labelled(name: str, questions: Iterable[Question]) -> list[Question]:
    listed = list(questions)
    unlabelled = [question.origin for question in listed if question.gold is None]
    if unlabelled or not listed:
        where = unlabelled[0] if unlabelled else name
        raise InputError(f"{where}: training needs questions that have an `answer`.")
    return listed
