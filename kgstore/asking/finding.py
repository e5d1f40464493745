"""Find, walk and rerank: from a query to the passages' shares."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

from kgstore.asking.library import Library, likeliest
from kgstore.asking.query import Query
from kgstore.language.words import name_in_words, spaced, stems
from kgstore.store import walk as queries
from kgstore.store.database import Row
from kgstore.values.documents import StoredPassage
from kgstore.values.layout import body
from kgstore.values.walk import DIRECT, MARGINAL, OWN, Candidate, Walk, WalkWeights

_FIRST_RERANKED, _RERANKED, _STARTS = 7, 14, 4
_SETTLED = 5.0
"""With a logit this high among the first few, the reranker reads no further."""
_ANCHORS, _FAINT, _NEIGHBOURS = 3, 0.1, 4
_CHARACTERS = 1100


def parameters(query: Query, library: Library, weights: WalkWeights, top: int) -> Row:
    among = library.parts.find(query.text) if library.parts.find else None
    return library.walker.parameters(
        query.text, weights, top, query.focus, earlier=query.earlier, among=among
    )


def find(
    query: Query, library: Library, weights: WalkWeights, method: str = MARGINAL, top: int = 10
) -> Walk:
    """Its `candidates` are those that were ranked, with all their scores."""
    database, asked = library.walker.database, parameters(query, library, weights, top)
    walk = queries.run_walk(database, method, asked)
    if not walk.candidates or not library.reranks:
        return walk._replace(scores={**walk.scores, OWN: walk.scores[method]})
    found = _reranked(query, walk, _shortlist(walk, max(_FIRST_RERANKED, top)), library)
    if max(passage.scores["relevance"] for passage in found.values()) < _SETTLED:
        more = _shortlist(walk, max(_RERANKED, top))
        known = found | _reranked(query, walk, [p for p in more if p.key not in found], library)
        found |= {p.key: p._replace(scores=known[p.key].scores) for p in more}
    scores, routes = queries.run_ranking(database, list(found.values()), walk.routes)
    if method != DIRECT and (near := _neighbours(scores[OWN], asked, library)):
        new = [passage for passage in near if passage.key not in found][:_NEIGHBOURS]
        for passage in (passage for passage in near if passage.key in found):
            found[passage.key].scores.update(passage.scores)
        found |= _reranked(query, walk, new, library)
        scores, routes = queries.run_ranking(database, list(found.values()), walk.routes)
    return walk._replace(scores=scores, routes=routes, candidates=list(found.values()))


def above(passage: StoredPassage) -> str:
    """What tells of a passage's subject: its file's name, its title and its headings."""
    name = "" if passage.record else name_in_words(passage.sentences[0].source.rpartition("/")[2])
    parts = {part.lower(): part for part in (name, passage.title, *passage.heading.split(" > "))}
    return spaced(" > ".join(filter(None, parts.values())))


def _shortlist(walk: Walk, count: int) -> list[Candidate]:
    """Copies and superseded passages are reranked too, but take no other's place."""
    chosen, wordings = list[Candidate](), set[str]()
    for passage in (passage for passage in walk.candidates if passage.direct):
        if len(wordings) < count and (len(chosen) < count or not passage.scores["stale"]):
            chosen.append(passage._replace(direct=len({c.wording for c in chosen}) < count))
            wordings |= set() if passage.scores["stale"] else {passage.wording}
    taken, starts = {passage.key for passage in chosen}, walk.scores[MARGINAL]
    others = [p for p in walk.candidates if p.key not in taken and "topic" in p.scores]
    others.sort(key=lambda passage: -starts.get(passage.key, 0.0))
    return chosen + [passage._replace(direct=False) for passage in others[:_STARTS]]


def _neighbours(shares: dict[str, float], asked: Row, library: Library) -> list[Candidate]:
    own = library.parts.walk
    anchors = [
        {"key": key, "share": share, "leads_to": list(own(key)) if own else []}
        for key, share in likeliest(shares, _ANCHORS, _FAINT).items()
    ]
    return queries.run_structure(library.walker.database, asked, anchors, not own)


def _reranked(
    query: Query, walk: Walk, passages: Sequence[Candidate], library: Library
) -> dict[str, Candidate]:
    excerpts = library.excerpts(passage.key for passage in passages)
    texts = [f"{above(e.passage)}\n{_best_part(e.passage, walk.idf)}" for e in excerpts]
    logits = library.rank(spaced(query.text), texts)
    return {
        passage.key: passage._replace(scores={**passage.scores, "relevance": logit})
        for passage, logit in zip(passages, logits, strict=True)
    }


def _best_part(passage: StoredPassage, idf: Mapping[str, float]) -> str:
    """Of one that is too long for the reranker, the run with most of the question's words."""
    if len(text := body(passage)) <= _CHARACTERS:
        return text
    sentences = passage.sentences
    words = [idf.keys() & stems(sentence.text) for sentence in sentences]
    sizes = [len(sentence.original or sentence.text) for sentence in sentences]

    def run(start: int) -> range:
        return range(
            start, start + max(1, sum(n <= _CHARACTERS for n in accumulate(sizes[start:])))
        )

    def weight(start: int) -> float:
        return sum(idf[stem] for stem in sorted(set().union(*(words[n] for n in run(start)))))

    return body(passage._replace(sentences=sentences[max(range(len(sentences)), key=weight) :]))
