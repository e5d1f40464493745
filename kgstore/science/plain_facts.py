"""What a user's own documents settle with no reasoning: a table's cell, or yes or no."""

from collections.abc import Sequence

from kgstore.extraction.lookups import value_for
from kgstore.extraction.question_names import masked
from kgstore.extraction.statements import statement_of, wants_verdict
from kgstore.hypotheses.stems import stem_of
from kgstore.language.words import stems
from kgstore.values.documents import Sentence
from kgstore.values.question import Question

DENIAL = "It is not so that "
_VERDICTS = {"yes": True, "true": True, "no": False, "false": False}


def verdict_of(text: str) -> bool | None:
    return _VERDICTS.get(text.lower().rstrip("."))


def verdict_claims(question: Question) -> list[str] | None:
    """For a question whose choices are yes and no, what each of them claims."""
    verdicts = list(map(verdict_of, question.choices))
    if set(verdicts) != {True, False} or stem_of(question).lead:
        return None
    if not wants_verdict(asked := masked(question.question)):
        return None
    statement = asked.shown(statement_of(asked))
    return [statement if verdict else DENIAL + statement for verdict in verdicts]


def is_cell(question: Question, choice: str, supports: Sequence[Sentence]) -> bool:
    """Whether the choice is the value in the row and the column that the question names."""
    words = dict.fromkeys(stems(question.question), 1.0)
    values = (value_for(sentence, "", words) for sentence in supports)
    return any(value and stems(value) == stems(choice) != [] for value in values)
