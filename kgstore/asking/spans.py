"""The answers that the span reader marks: in one passage, along a path, or step by step."""

from collections.abc import Iterator, Mapping, Sequence
from math import exp

from kgstore.asking.bridges import steps_of
from kgstore.asking.library import Chain, Library
from kgstore.asking.links import link_of
from kgstore.asking.reading import Asked
from kgstore.values.asking import PASSAGE, PATH, STEPS, AnswerPath, Hop
from kgstore.values.walk import MARGINAL, MAX, Route

_ROUTES_READ, _FAINT_ROUTE = 2, 0.04
_CHAINS = 4

Shares = Mapping[str, Mapping[str, float]]
"""By passage and method."""


def spans(asked: Asked, shares: Shares, library: Library, *, far: bool) -> Iterator[AnswerPath]:
    """With `far`, also those that take several passages."""
    steps = steps_of(asked.masked) if far else []
    chains = library.follow(steps)[:_CHAINS] if steps else []
    for chain in chains:
        walked = {MARGINAL: chain.share, MAX: chain.share}
        yield AnswerPath(chain.answer, STEPS, chain.hops, chain.scores, walked)
    routes = _of_routes(asked, library) if far else ()
    for reading in (*_of_passages(asked, shares, library), *routes):
        yield reading._replace(scores={**reading.scores, "early": _early(reading, chains)})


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


def _of_passages(asked: Asked, shares: Shares, library: Library) -> Iterator[AnswerPath]:
    for key, findings in zip(shares, library.read(asked, [[key] for key in shares]), strict=True):
        for answer, hop, scores in findings:
            yield AnswerPath(answer, PASSAGE, (hop,), scores, shares[key])


def _of_routes(asked: Asked, library: Library) -> Iterator[AnswerPath]:
    """The first two passages of the likeliest paths, read together."""
    routes: dict[frozenset[str], Route] = {}
    for share, strides, _ in asked.walk.routes:
        stale = strides[0].scores["stale"] > asked.walk.routes[0].strides[0].scores["stale"]
        if len(strides) > 1 and not stale:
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
        yield Hop(
            excerpt.passage, sentence, link_of(excerpt, sentence, entity, asked.text) or entity
        )
