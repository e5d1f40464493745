"""Whole lists and procedures as answers, and counts of their items."""

from collections.abc import Iterator, Mapping, Sequence

from kgstore.asking.library import Library
from kgstore.asking.reading import Asked, above, context_of
from kgstore.asking.wording import COUNT, FACT, KEYWORDS, PROCEDURE, REASON, WORD
from kgstore.language import english
from kgstore.language.words import stems
from kgstore.store import walk as queries
from kgstore.values.asking import BLOCK, LIST, NUMBER, STEPS, AnswerPath, Hop
from kgstore.values.documents import BULLET, CODE, ITEM, PROSE, Sentence
from kgstore.values.layout import laid_out
from kgstore.values.walk import DIRECT, Excerpt

_BLOCKS, _FAINT = 2, 0.05
_HALF = 0.5
_MOST_PASSAGES = 8
"""A longer block is not given as an answer, since it could not be given whole."""


def whole_blocks(
    asked: Asked,
    kind: str,
    shares: Mapping[str, Mapping[str, float]],
    likely: Mapping[str, float],
    library: Library,
) -> Iterator[AnswerPath]:
    """The blocks that hold the `likely` sentences, or that those lead in to."""
    if kind == REASON:
        return
    weights: dict[tuple[str, str], float] = {}
    for passage, *_ in library.excerpts(shares):
        for sentence, following in zip(
            passage.sentences, (*passage.sentences[1:], None), strict=True
        ):
            if layout := sentence.layout or (following and following.layout):
                place = layout.block, passage.key
                weights[place] = weights.get(place, 0.0) + likely.get(sentence.key, 0.0)
    best = dict(sorted(weights, key=lambda place: weights[place]))
    totals = {block: sum(w for (own, _), w in weights.items() if own == block) for block in best}
    for block in sorted(totals, key=lambda block: -totals[block])[:_BLOCKS]:
        if totals[block] < _FAINT:
            continue
        keys = queries.block_passages(library.walker.database, block, _MOST_PASSAGES + 1)
        if not 0 < len(keys) <= _MOST_PASSAGES:
            continue
        excerpts = library.excerpts(keys)
        hops = [
            Hop(passage, s)
            for passage, *_ in excerpts
            for s in passage.sentences
            if s.layout and s.layout.block == block
        ]
        # Only the graph leads to the rest of a block that spans passages.
        own = {m: share for m, share in shares[best[block]].items() if m != DIRECT or not keys[1:]}
        if reading := _reading(asked, kind, excerpts[0], hops):
            yield reading._replace(shares=own, scores={**reading.scores, "quoted": totals[block]})


def _reading(asked: Asked, kind: str, first: Excerpt, hops: Sequence[Hop]) -> AnswerPath | None:
    sentences = [hop.sentence for hop in hops]
    has_lead_in = sentences[0].form == PROSE and not _depth(sentences[0])
    lead_in, parts = sentences[:has_lead_in], sentences[has_lead_in:]
    if not parts or parts[0].form not in (ITEM, CODE):
        return None
    items = _items(parts)
    is_procedure = parts[0].form == CODE or _marker(parts[0])[:1].isdigit()
    subject, context = above(first) + laid_out(lead_in), context_of(first, sentences)
    scores = {"far": asked.lacking(subject), "uncovered": asked.lacking(context)}
    scores["stranger"] = asked.strangers(context)
    reading = AnswerPath(laid_out(parts), BLOCK, tuple(hops), scores, {}, items=items)
    if kind == PROCEDURE:
        scores["misfit"] = float(not is_procedure)
        scores["numbered"] = float(is_procedure and parts[0].form == ITEM)
        return reading._replace(outcome=STEPS)
    if parts[0].form == CODE or len(items) < 2:
        return None
    if kind in (FACT, KEYWORDS):  # they want the list only if they name it, and none of its items
        names_an_item = any(asked.names_item(part) for part in parts)
        if names_an_item or asked.lacking(_as_asked(subject, asked.text)) > _HALF:
            return None
    if kind != COUNT:
        return reading._replace(outcome=LIST)
    counted = stems(asked.text.lower().partition("how many")[2])[:2]
    if set(counted).isdisjoint(stems(subject)):
        return None
    return reading._replace(answer=str(len(items)), outcome=NUMBER)


def _as_asked(text: str, question: str) -> str:
    """Without the words that share at most a stem with the question's: a deduction is no
    deductible."""

    def forms(word: str) -> set[str]:
        return {word.lower()}.union(*english.lemmas(word).values())

    asked = set().union(*map(forms, WORD.findall(question)))
    return WORD.sub(
        lambda w: "" if english.lemmas(w[0]) and not forms(w[0]) & asked else w[0], text
    )


def _items(parts: Sequence[Sentence]) -> tuple[str, ...]:
    """The outermost, each with all that belongs to it, and without its number or bullet."""
    groups: list[list[Sentence]] = []
    for part in parts:
        if not groups or (_marker(part) and _depth(part) <= _depth(parts[0])):
            groups.append([])
        groups[-1].append(part)
    return tuple(
        laid_out(group)
        .removeprefix(marker if marker == BULLET or marker[-1:] in ".)" else "")
        .strip()
        for group in groups
        for marker in [_marker(group[0])]
    )


def _marker(sentence: Sentence) -> str:
    return sentence.layout.marker if sentence.layout else ""


def _depth(sentence: Sentence) -> int:
    return sentence.layout.depth if sentence.layout else 0
