"""Answers that a document's sections give: the date of one, or the headings of those inside it."""

import re
from collections.abc import Iterator, Mapping

from kgstore.asking.library import Library
from kgstore.asking.reading import Asked, above, context_of
from kgstore.asking.spans import Shares
from kgstore.asking.wording import COUNT, ITEMS
from kgstore.documents.grouping import ANNOUNCES
from kgstore.language.dates import dates_in, yearless_in
from kgstore.store import walk as queries
from kgstore.values.asking import BLOCK, DATED, LIST, NUMBER, AnswerPath, Hop
from kgstore.values.walk import DIRECT, Excerpt

_PAST_TIME = re.compile(r"\b(?:when|(?:what|which) (date|day|month|year)) (?:was|were|did)\b")
_LENGTHS = {"year": 4, "month": 7}
_FAINT, _SENTENCES = 0.05, 3
_MOST_SECTIONS = 12


def section_dates(
    asked: Asked, shares: Shares, likely: Mapping[str, float], library: Library
) -> Iterator[AnswerPath]:
    """Minutes say "it was agreed", and leave the date to their heading."""
    if not (wanted := _PAST_TIME.search(asked.text.lower())):
        return
    best = [key for key, share in likely.items() if share >= _FAINT][:_SENTENCES]
    for excerpt in library.excerpts(shares):
        for sentence in (s for s in excerpt.passage.sentences if excerpt.date and s.key in best):
            context = context_of(excerpt, [sentence])
            scores = {
                "far": asked.lacking(sentence.text),
                "stranger": asked.strangers(context),
                "misfit": float(bool(dates_in(sentence.text) or yearless_in(sentence.text))),
            }
            date = (excerpt.date or "")[: _LENGTHS.get(wanted[1])]
            hops = (Hop(excerpt.passage, sentence),)
            yield AnswerPath(date, DATED, hops, scores, _walked(shares, excerpt))


def inner_headings(
    asked: Asked, kind: str, shares: Shares, likely: Mapping[str, float], library: Library
) -> Iterator[AnswerPath]:
    """A list whose items are sections, after a sentence such as "The regions are below"."""
    for excerpt in library.excerpts(shares) if kind in (ITEMS, COUNT) else ():
        sentences = excerpt.passage.sentences
        lead_in = next((s for s in sentences if ANNOUNCES.search(s.text.lower())), None)
        if not lead_in or any(s.layout for s in sentences):
            continue
        inner = queries.subsections(
            library.walker.database, excerpt.passage.key, _MOST_SECTIONS + 1
        )
        if not 1 < len(inner) <= _MOST_SECTIONS:
            continue
        items, firsts = zip(*inner, strict=True)
        hops = [Hop(e.passage, e.passage.sentences[0]) for e in library.excerpts(firsts)]
        context = context_of(excerpt, sentences)
        scores = {
            "far": asked.lacking(above(excerpt) + lead_in.text),
            "uncovered": asked.lacking(context),
            "stranger": asked.strangers(context),
            "quoted": sum(likely.get(s.key, 0.0) for hop in hops for s in hop.passage.sentences)
            + likely.get(lead_in.key, 0.0),
        }
        yield AnswerPath(
            str(len(items)) if kind == COUNT else "\n".join(f"- {item}" for item in items),
            BLOCK,
            (Hop(excerpt.passage, lead_in), *hops),
            scores,
            _walked(shares, excerpt),
            outcome=NUMBER if kind == COUNT else LIST,
            items=items,
        )


def _walked(shares: Shares, excerpt: Excerpt) -> dict[str, float]:
    """`direct` knows nothing of sections."""
    return {method: s for method, s in shares[excerpt.passage.key].items() if method != DIRECT}
