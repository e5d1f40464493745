"""Questions that want yes or no, or one of two things: the judge weighs them as statements."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kgstore.asking.comparisons import Pair, pair_in
from kgstore.asking.library import Library, likeliest
from kgstore.asking.reading import Asked, above, context_of
from kgstore.extraction.question_names import NAME, Masked
from kgstore.extraction.statements import EACH, statement_of, wants_verdict
from kgstore.values.asking import NO, VERDICT, YES, AnswerPath, Hop
from kgstore.values.documents import CODE, Sentence
from kgstore.values.walk import MARGINAL, MAX, Excerpt

_PASSAGES, _FAINT, _SENTENCES = 3, 0.2, 4


class _Verdict(NamedTuple):
    hop: Hop
    entails: float
    contradicts: float
    scores: dict[str, float]


def yes_or_no(
    asked: Asked,
    shares: Mapping[str, Mapping[str, float]],
    likely: Mapping[str, float],
    library: Library,
) -> list[AnswerPath]:
    """`shares` has the passages to read, with their shares by method; `likely`, the sentences."""
    claim = asked.masked.shown(statement_of(asked.masked))
    return [
        AnswerPath(answer, VERDICT, (hop,), {**scores, "margin": odds}, shares[hop.passage.key])
        for hop, entails, contradicts, scores in _weighed(
            asked, claim, list(shares), library, likely
        )
        for answer, odds in [(YES, entails) if entails > contradicts else (NO, contradicts)]
    ]


def both(question: Masked, library: Library) -> list[AnswerPath]:
    """ "Are A and B both sealed?" is yes if the corpus bears it out for each."""
    pair = pair_in(question, "and")
    if not pair or not re.search(rf"\b[Bb]oth\b|^\w+ (?:the )?{NAME} and ", question.text):
        return []
    text = question.text[: pair.place[0]] + EACH + question.text[pair.place[1] :]
    text = re.sub(r"\b[Bb]oth ", "", text)
    claim = statement_of(Masked(text, ()))
    if not (verdicts := _of_each(question, pair, claim, library)):
        return []
    weakest = min(verdicts, key=lambda verdict: verdict.entails)
    return [_joint(YES if weakest.entails > 0 else NO, verdicts, abs(weakest.entails))]


def either(question: Masked, pair: Pair, library: Library) -> list[AnswerPath]:
    """ "Which is sealed, A or B?" is the one that the corpus bears out better."""
    rest = f"{question.text[: pair.place[0]]}{EACH}{question.text[pair.place[1] :]}"
    if wants_verdict(question):
        claim = statement_of(Masked(rest, ()))
    else:
        rest = re.sub(rf"[,:]? ?(?:[Bb]etween |[Oo]f )?(?:the )?{EACH},?", "", rest).strip(" ?")
        claim, count = re.subn(
            r"\b(?:[Ww]hich|[Ww]hat|[Ww]ho)\b(?: [a-z]+(?= (?:is|was|has|had) ))?",
            EACH,
            rest,
            count=1,
        )
        claim = f"{claim}." if count else f"{EACH} {rest}."
    if not (verdicts := _of_each(question, pair, claim, library)):
        return []
    first, second = (verdict.entails - verdict.contradicts for verdict in verdicts)
    winner = int(second > first)
    return [_joint(pair.things[winner], verdicts, min(abs(first - second), 8.0))]


def _of_each(question: Masked, pair: Pair, claim: str, library: Library) -> list[_Verdict]:
    verdicts = []
    for thing in pair.things:
        text = thing.join(map(question.shown, claim.split(EACH)))
        asked = library.look_up(text)
        keys = list(likeliest(asked.walk.scores[MARGINAL], _PASSAGES - 1, 2 * _FAINT))
        found = _weighed(asked, text, keys, library)
        verdicts += sorted(found, key=lambda v: (v.scores["stranger"], -v.entails))[:1]
    return verdicts if len(verdicts) == len(pair.things) else []


def _joint(answer: str, verdicts: Sequence[_Verdict], margin: float) -> AnswerPath:
    scores = {"margin": margin, "stranger": max(v.scores["stranger"] for v in verdicts)}
    hops = tuple(verdict.hop for verdict in verdicts)
    return AnswerPath(answer, VERDICT, hops, scores, {MARGINAL: 1.0, MAX: 1.0})


def _weighed(
    asked: Asked,
    claim: str,
    keys: Sequence[str],
    library: Library,
    likely: Mapping[str, float] | None = None,
) -> list[_Verdict]:
    """The judge's view of the `likely` sentences, or of those with most of the claim's words."""
    sentences: list[tuple[float, Excerpt, Sentence]] = [
        (asked.lacking(above(excerpt) + sentence.text), excerpt, sentence)
        for excerpt in library.excerpts(keys)
        for sentence in excerpt.passage.sentences
        if sentence.form != CODE  # a listing settles nothing
    ]
    sentences.sort(key=lambda found: -likely.get(found[2].key, 0.0) if likely else found[0])
    nearest = sentences[:_SENTENCES]
    odds = library.odds(
        [(above(excerpt) + sentence.text, claim) for _, excerpt, sentence in nearest]
    )
    return [
        _Verdict(
            Hop(excerpt.passage, sentence),
            *judged,
            {"far": far, "uncovered": asked.lacking(context), "stranger": asked.strangers(context)},
        )
        for (far, excerpt, sentence), judged in zip(nearest, odds, strict=True)
        for context in [context_of(excerpt, excerpt.passage.sentences)]
    ]
