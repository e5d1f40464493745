"""From what was typed to what is searched for."""

from typing import NamedTuple

from kgstore.asking import follow_ups, spelling
from kgstore.asking.narrowing import narrowed
from kgstore.asking.wording import tidied
from kgstore.corpus.walking import Walker
from kgstore.language import english
from kgstore.values.asking import OpenQuestion, Remarks
from kgstore.values.walk import Focus

ONLY_ENGLISH = "kgstore reads only English. Ask in English."


class Query(NamedTuple):
    question: str
    carried: str = ""
    """The words that it takes over from earlier turns."""
    earlier: str = ""
    """Otherwise, the question before it."""
    focus: Focus = Focus()
    remarks: Remarks = Remarks()

    @property
    def text(self) -> str:
        return f"{self.question} {self.carried}".strip()


def query_for(question: OpenQuestion, walker: Walker) -> Query:
    """One with a note is not to be searched."""
    from kgstore.models.encoder import using_encoder

    typed = tidied(question.question)
    if spelling.is_foreign(typed, walker.index):
        return Query(typed, remarks=Remarks(note=ONLY_ENGLISH))
    with using_encoder(walker.options, walker.options.encoder) as encoder:
        # Its vocabulary has the names that the dictionary lacks: Austria is no slip for Australia.
        words = spelling.corrections(
            typed, walker.index, lambda w: english.is_known(w) or len(encoder.pieces(w)) == 1
        )
    text = tidied(spelling.corrected(typed, words))
    carried = follow_ups.carried_over(text, question.turns)
    if carried:
        _, focus = narrowed(f"{text} {carried}", question.filters, walker)
    else:
        text, focus = narrowed(text, question.filters, walker)
    earlier = "" if carried else follow_ups.last_question(question.turns)
    return Query(text, carried, earlier, focus, Remarks(words))


def nothing_matches(query: Query) -> str:
    filters = query.focus.filters
    if not filters:
        return "No passage was found."
    return f"No document matches the filter: {filters}. `kgstore corpus list` shows what there is."
