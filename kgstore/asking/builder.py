"""From an open question to its readings. It holds no Cypher, and keeps nothing between calls."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import exp

from kgstore.asking import comparisons, verdicts
from kgstore.asking.answers import form_of
from kgstore.asking.bridges import steps_of
from kgstore.asking.library import Chain, Library, likeliest
from kgstore.asking.links import link_of
from kgstore.asking.reading import Asked, context_of
from kgstore.core.progress import log
from kgstore.extraction.statements import wants_verdict
from kgstore.values.asking import (
    COMPARISON,
    PASSAGE,
    PATH,
    STEPS,
    VERDICT,
    AnswerPath,
    Hop,
    OpenGraph,
    Retrieved,
)
from kgstore.values.walk import DIRECT, MARGINAL, MAX, WALK_METHODS, Route, WalkWeights

PASSAGES_SHOWN = 5
_PASSAGES_READ, _FAINT = 3, 0.1
_ROUTES_READ, _FAINT_ROUTE = 2, 0.08
_CHAINS = 4
_FEW_WORDS = 4

_Shares = Mapping[str, Mapping[str, float]]
"""By passage and method."""


def build(question: str, library: Library) -> OpenGraph:
    asked = library.look_up(question, WalkWeights())
    readings = _pooled(list(_with_doubts(asked, _readings(asked, library), library)))
    return OpenGraph(retrieved_for(asked, readings, library), readings)


def retrieved_for(
    asked: Asked, readings: Sequence[AnswerPath], library: Library
) -> list[Retrieved]:
    """Each method's best passages, and those that a reading cites."""
    scores = asked.walk.scores
    best = {method: list(scores[method])[:PASSAGES_SHOWN] for method in WALK_METHODS}
    keys = [key for method in WALK_METHODS for key in best[method]]
    keys += [hop.passage.key for reading in readings for hop in reading.hops]
    return [
        Retrieved(
            passage,
            {method: scores[method].get(passage.key, 0.0) for method in WALK_METHODS},
            {m: best[m].index(passage.key) + 1 for m in WALK_METHODS if passage.key in best[m]},
        )
        for passage, _ in library.excerpts(dict.fromkeys(keys))
    ]


def _readings(asked: Asked, library: Library) -> Iterator[AnswerPath]:
    question, shares = asked.masked, _to_read(asked)
    pair, yes_or_no = comparisons.pair_in(question, "or"), wants_verdict(question)
    weighed: list[AnswerPath] = []
    if pair:
        weighed = comparisons.ordering(question, pair, library)
        if not weighed and library.judge and (yes_or_no or pair.place[1] >= len(question.text) - 2):
            weighed = verdicts.either(question, pair, library)
    elif yes_or_no:
        weighed = comparisons.likeness(question, library)
        if not weighed and library.judge:
            weighed = verdicts.both(question, library)
    if weighed:  # no one passage answers such a question, so only `direct` still tries
        yield from weighed
        shares = {key: {DIRECT: found[DIRECT]} for key, found in shares.items() if DIRECT in found}
    if yes_or_no and not pair:
        if library.judge:
            yield from verdicts.yes_or_no(asked, shares, library)
        elif not weighed:
            log.warning("It takes a judge to answer yes or no. Leave out --judge none.")
        return
    steps = [] if weighed else steps_of(question)
    chains = library.follow(steps)[:_CHAINS] if steps else []
    for chain in chains:
        walked = {MARGINAL: chain.share, MAX: chain.share}
        yield AnswerPath(chain.answer, STEPS, chain.hops, chain.scores, walked)
    routes = () if weighed else _of_routes(asked, library)
    for reading in (*_of_passages(asked, shares, library), *routes):
        yield reading._replace(scores={**reading.scores, "early": _early(reading, chains)})


def _with_doubts(
    asked: Asked, readings: Iterable[AnswerPath], library: Library
) -> Iterator[AnswerPath]:
    """The span reader learnt from short questions. On those, its margin and a missing name say
    much; on long ones, whose parts lie in several passages, they say little."""
    short = exp(-max(0, len(asked.walk.idf) - _FEW_WORDS) / _FEW_WORDS)

    def context(keys: Iterable[str]) -> str:
        return " ".join(context_of(e, e.passage.sentences) for e in library.excerpts(keys))

    nearest = context(list(asked.walk.scores[DIRECT])[:PASSAGES_SHOWN])
    unknown = asked.strangers(nearest)
    for reading in readings:
        scores = dict(reading.scores)
        scores["stranger"] *= 1 if reading.way in (VERDICT, COMPARISON) else short
        if reading.way in (PASSAGE, PATH, STEPS):
            scores |= {
                "short": short,
                "sure": short * scores["margin"],
                "lead": max(0.0, scores["margin"]),
                "unknown": short * unknown,
                "foreign": short
                * asked.is_foreign(context(h.passage.key for h in reading.hops), nearest),
                "lone": float(reading.way != PASSAGE and not reading.level),
            }
        yield reading._replace(scores=scores)


def _early(reading: AnswerPath, chains: Sequence[Chain]) -> float:
    """How surely its passage is only a step on the way. Asked when a film's director was born,
    the span reader gladly gives the film's year."""
    key = reading.hops[-1].passage.key
    return max(
        (
            exp(chain.confidence)
            for chain in chains
            if key != chain.hops[-1].passage.key and any(key == h.passage.key for h in chain.hops)
        ),
        default=0.0,
    )


def _to_read(asked: Asked) -> _Shares:
    scores = asked.walk.scores
    walked = likeliest(scores[MARGINAL], _PASSAGES_READ, _FAINT)
    direct = likeliest(scores[DIRECT], _PASSAGES_READ, _FAINT)
    return {
        key: {
            method: scores[method][key]
            for method in WALK_METHODS
            if key in (direct if method == DIRECT else scores[method])
        }
        for key in walked | direct
    }


def _of_passages(asked: Asked, shares: _Shares, library: Library) -> Iterator[AnswerPath]:
    for key, findings in zip(shares, library.read(asked, [[key] for key in shares]), strict=True):
        for answer, hop, scores in findings:
            yield AnswerPath(answer, PASSAGE, (hop,), scores, shares[key])


def _of_routes(asked: Asked, library: Library) -> Iterator[AnswerPath]:
    """The first two passages of the likeliest paths, read together."""
    routes: dict[frozenset[str], Route] = {}
    for share, strides in asked.walk.routes:
        if len(strides) > 1:
            keys = frozenset(stride.passage for stride in strides[:2])
            earlier = routes.get(keys, Route(0.0, strides[:2]))
            routes[keys] = earlier._replace(share=earlier.share + share)
    best = sorted(routes.values(), key=lambda route: -route.share)[:_ROUTES_READ]
    best = [route for route in best if route.share >= max(_FAINT_ROUTE, best[0].share / 3)]
    texts = [[stride.passage for stride in route.strides] for route in best]
    for route, findings in zip(best, library.read(asked, texts), strict=True):
        for answer, hop, scores in findings:
            hops = {h.sentence.key: h for h in (*_bridge(asked, route, library), hop)}
            walked = {MARGINAL: route.share, MAX: route.share}
            yield AnswerPath(answer, PATH, tuple(hops.values()), scores, walked)


def _bridge(asked: Asked, route: Route, library: Library) -> Iterator[Hop]:
    """The sentence that joins its two passages."""
    first, second = library.excerpts(stride.passage for stride in route.strides)
    key, entity = route.strides[1].sentence, route.strides[1].entity or ""
    joining = [(first, s) for s in first.passage.sentences if s.key == key]
    joining += [(second, s) for s in second.passage.sentences if entity in s.text]
    for excerpt, sentence in joining[:1]:
        yield Hop(excerpt.passage, sentence, link_of(excerpt, sentence, entity, asked.text))


def _pooled(readings: Sequence[AnswerPath]) -> list[AnswerPath]:
    """With their forms. "Okafor" joins "Mira Okafor", if no other answer ends so."""
    names = {form_of(r.answer) for r in readings if r.answer.istitle() and r.answer.count(" ") < 3}

    def form(answer: str) -> str:
        own = form_of(answer)
        fuller = [name for name in names if name.endswith(f" {own}")]
        return fuller[0] if len(fuller) == 1 and own in names and "," not in answer else own

    return [reading._replace(form=form(reading.answer)) for reading in readings]
