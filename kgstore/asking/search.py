"""The passages for a question, and the paths that lead to them. Nothing is stored."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from kgstore.asking import finding
from kgstore.asking.library import Library
from kgstore.asking.links import link_of
from kgstore.asking.query import nothing_matches, query_for
from kgstore.core import limits
from kgstore.core.errors import InputError
from kgstore.corpus.walking import Walker
from kgstore.language.words import stems
from kgstore.store.corpus import watching
from kgstore.store.database import Database, Row
from kgstore.store.queries import cypher
from kgstore.store.reasoning import PATHS_SHOWN
from kgstore.store.walk import query_name
from kgstore.values.options import OPEN, BuildOptions
from kgstore.values.replies import LINK, Hit, Search, quoting
from kgstore.values.request import Request
from kgstore.values.results import Path, Step
from kgstore.values.walk import MOST_STEPS, Excerpt, Route, WalkWeights


def search(database: Database, options: BuildOptions, request: Request) -> Search:
    question, method, top = request.question, request.reasoning.method_for(OPEN), request.top
    weights, walker = _weights(request), Walker(database, options)
    with watching(database, walker.corpus):
        query = query_for(question, walker)
        if query.remarks.note:
            return Search(question.id, question.question, (), (), note=query.remarks.note)
        library = Library(walker, options, query.focus)
        walk = finding.find(query, library, weights, method, top)
        best, routes = list(walk.scores[method].items())[:top], walk.routes[:PATHS_SHOWN]
        keys = [*(key for key, _ in best), *(s.passage for route in routes for s in route.strides)]
        excerpts = {excerpt.passage.key: excerpt for excerpt in library.excerpts(keys)}
    return Search(
        question.id,
        question.question,
        tuple(Hit.of(excerpts[key].passage, score) for key, score in best),
        tuple(_path(query.text, route, excerpts) for route in routes),
        corrected=dict(query.remarks.corrected),
        note=None if best else nothing_matches(query),
    )


def search_query(database: Database, options: BuildOptions, request: Request) -> tuple[str, Row]:
    """The Cypher and the parameters of the walk that `search` begins with."""
    walker = Walker(database, options)
    query = query_for(request.question, walker)
    library = Library(walker, options, query.focus)
    parameters = finding.parameters(query, library, _weights(request), request.top)
    return cypher(query_name(request.reasoning.method_for(OPEN), parameters)), parameters


def _weights(request: Request) -> WalkWeights:
    reasoning, top = request.reasoning, request.top
    if not 1 <= top <= limits.PASSAGES:
        raise InputError(f"top is {top}. Give a number from 1 to {limits.PASSAGES}.")
    beta = reasoning.beta or WalkWeights().beta
    if len(beta) > MOST_STEPS + 1 or beta[0] <= 0 or min(beta) < 0:
        raise InputError(
            f"A walk takes up to {MOST_STEPS + 1} betas: one above 0 for its first passage, "
            "and one of 0 or more for each step."
        )
    return WalkWeights(beta=beta)


def _path(question: str, route: Route, excerpts: Mapping[str, Excerpt]) -> Path:
    last = excerpts[route.strides[-1].passage].passage
    steps = tuple(_steps(question, route, excerpts))
    name = last.record or last.sentences[0].source
    return Path(
        name, route.share, dict(sorted(route.strides[-1].scores.items())), steps, route.share
    )


def _steps(question: str, route: Route, excerpts: Mapping[str, Excerpt]) -> Iterator[Step]:
    """The sentence by which it leaves each passage, and the last one's nearest to the question."""
    left = set(stems(question))
    for before, (_, _, entity, key, _) in pairwise(route.strides):
        excerpt = excerpts[before.passage]
        sentences = excerpt.passage.sentences
        sentence = next((s for s in sentences if s.key == key), sentences[0])
        if link := link_of(excerpt, sentence, entity or "", question) or entity:
            yield Step(LINK, link)
        yield quoting(sentence)
        left -= set(stems(excerpt.passage.text))
    sentences = excerpts[route.strides[-1].passage].passage.sentences
    yield quoting(max(sentences, key=lambda s: len(left.intersection(stems(s.text)))))
