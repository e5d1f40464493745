"""The scores by which a reading may be wrong, though a model is sure of it."""

import re
from collections.abc import Mapping, Sequence
from math import exp

from kgstore.asking import comparisons
from kgstore.asking.figures import wants_arithmetic
from kgstore.asking.library import Library
from kgstore.asking.query import Query
from kgstore.asking.quotes import Scores
from kgstore.asking.reading import Asked, context_of
from kgstore.asking.wording import ITEMS, PROCEDURE, is_name, is_twofold, role_in
from kgstore.values.asking import (
    BLOCK,
    COMPARISON,
    DATED,
    LIST,
    NO,
    PASSAGE,
    PATH,
    STEPS,
    VERDICT,
    AnswerPath,
)
from kgstore.values.documents import ITEM
from kgstore.values.walk import DIRECT, MARGINAL

_FEW_WORDS, _NEAREST = 4, 5
_UNRANKED = -5.0


def with_doubts(
    asked: Asked,
    query: Query,
    kind: str,
    readings: Sequence[AnswerPath],
    sentences: Scores,
    likely: Mapping[str, float],
    library: Library,
) -> list[AnswerPath]:
    """The span reader learnt from short questions. On those, its margin and a missing name say
    much; on long ones, whose parts lie in several passages, they say little."""
    walk = asked.walk
    short = exp(-max(0, len(walk.idf) - _FEW_WORDS) / _FEW_WORDS)
    relevance = {key: own["relevance"] for each in sentences.values() for key, own in each.items()}

    def context(keys: Sequence[str]) -> str:
        return " ".join(context_of(e, e.passage.sentences) for e in library.excerpts(keys))

    nearest = context(list(walk.scores[DIRECT])[:_NEAREST])
    unnamed = query.remarks.lacks_name
    # With a filter, the user may well have meant the older version.
    stale = {c.key for c in walk.candidates if c.scores["stale"] and not query.focus.filters}
    listed = {hop.sentence.key for r in readings if r.outcome == LIST for hop in r.hops}
    missing = {word.lower() for word in query.remarks.missing}
    compares, doubted = comparisons.wants_order(asked.masked), []
    for reading in readings:
        scores, keys = dict(reading.scores), [hop.sentence.key for hop in reading.hops]
        scores["stranger"] *= 1 if reading.way in (VERDICT, COMPARISON) else short
        scores["twofold"] = float(is_twofold(query.question))
        if reading.way != COMPARISON:
            passages = [hop.passage.key for hop in reading.hops]
            scores["foreign"] = short * (unnamed or asked.is_foreign(context(passages), nearest))
            scores["uncompared"] = float(compares)
            scores["stale"] = float(not stale.isdisjoint(passages) and MARGINAL in reading.shares)
            scores["relevance"] = max(relevance.get(key, _UNRANKED) for key in keys)
            scores.setdefault("quoted", max(likely.get(key, 0.0) for key in keys))
        if reading.way == VERDICT and not reading.level:
            scores |= {"central": scores["quoted"], "denies": float(reading.answer == NO)}
            scores["silent"] = scores["denies"] * bool(missing)
        elif reading.way in (BLOCK, DATED):
            scores["unsaid"] = scores["far"]
            scores["listed"] = float(kind == ITEMS and reading.outcome == LIST)
        elif reading.way in (PASSAGE, PATH, STEPS):
            scores |= {
                "short": short,
                "silent": float(not missing.isdisjoint(role_in(query.question)[-1:])),
                "sure": short * scores["margin"],
                "lead": max(0.0, scores["margin"]),
                "lone": float(reading.way != PASSAGE and not reading.level),
                "partial": float(_is_partial(reading, kind, query.question, listed)),
            }
        doubted.append(reading._replace(scores=scores))
    return doubted


def _is_partial(span: AnswerPath, kind: str, question: str, listed: set[str]) -> bool:
    """Whether more is asked for than a span gives: steps, a list, a whole entry or a sum."""
    if span.hops[-1].sentence.key in listed:
        return True
    if kind == ITEMS:
        return span.hops[-1].sentence.form == ITEM or not re.search(r",| and | or ", span.answer)
    return kind == PROCEDURE or is_name(question) or wants_arithmetic(question)
