"""The passages of one corpus that are nearest to a question, in words and in meaning.

A small corpus is held in memory and scored whole, and so is what a narrow filter leaves of a large
one. Otherwise the corpus's own indexes give candidates, and a sample gives BM25's statistics.
"""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from kgstore.core.errors import MissingError
from kgstore.corpus.passage_table import Content, PassageTable
from kgstore.store import passage_search as queries
from kgstore.store.corpus import Corpus, find_corpus
from kgstore.store.database import Database
from kgstore.store.passage_search import Hit
from kgstore.store.walk import Wording
from kgstore.values.filters import Filters
from kgstore.values.walk import Focus, Shortlist, Statistics, WalkWeights

CANDIDATES = 200
"""By words, and as many by meaning."""
COMMON = 30
"""A word that the sample has less often is counted by the index."""
_NAMED, _NAMED_PASSAGES = 0.5, 1000
_TABLES_HELD = 12


class _Scope(NamedTuple):
    corpus: str
    filters: Filters
    sampled: bool


class _Held(NamedTuple):
    state: object
    """The corpus's, when the table was read. None if it was changing."""
    table: PassageTable


_held = WeakKeyDictionary[Database, OrderedDict[_Scope, _Held]]()
_holding = threading.Lock()


def shortlist(
    database: Database,
    corpus: Corpus,
    asked: Wording,
    focus: Focus,
    weights: WalkWeights,
    among: Sequence[str] | None = None,
) -> Shortlist:
    if corpus.indexed and queries.is_large(corpus):
        whole = _table(database, corpus, Filters(), sampled=True)
        passing = _table(database, corpus, focus.filters, sampled=True) if focus.filters else whole
        share = len(passing.passages) / max(1, len(whole.passages))
        if share * corpus.sentences > queries.MOST_SENTENCES_HELD:
            hits = _hits(database, corpus, asked, focus, share, among)
            table = PassageTable({hit.passage: Content.of(hit.words) for hit in hits.values()})
            cosines = np.array([hits[passage.key].cosine for passage in table.passages])
            statistics = _estimated(database, corpus, whole, asked.stems)
            return table.shortlist(table.counts(asked.stems), cosines, statistics, focus, weights)
    table = _table(database, corpus, focus.filters, sampled=False)
    if not table.passages:
        if not focus.filters:
            raise MissingError("The corpus has no indexed passage. Run `kgstore corpus extract`.")
        return Shortlist([], Statistics.of(0, 0, []), 1.0)
    counts = table.counts(asked.stems)
    holders = np.count_nonzero(counts, axis=1).tolist()
    statistics = Statistics.of(len(table.passages), table.lengths.mean(), holders)
    return table.shortlist(counts, table.cosines(asked.vector), statistics, focus, weights, among)


def _hits(
    database: Database,
    corpus: Corpus,
    asked: Wording,
    focus: Focus,
    share: float,
    among: Sequence[str] | None,
) -> dict[str, Hit]:
    """`share` of the passages pass the filters, of which the indexes know nothing."""

    def best(
        by: Literal["words", "meaning", "keys"], sought: Sequence[str], depth: int
    ) -> list[Hit]:
        while True:
            found, more = queries.hits(
                database, corpus, by, sought, asked.vector, focus.filters, depth
            )
            if not more or 4 * len(found) >= CANDIDATES:
                return found
            depth *= 4

    if among is not None:
        return {hit.passage.key: hit for hit in best("keys", among, len(among) + 1)}
    depth, standing = round(CANDIDATES / share), focus.standing
    hits = best("meaning", (), depth) + (best("words", asked.stems, depth) if asked.stems else [])
    if named := sorted((-own, key) for key, (own, _) in standing.items() if own >= _NAMED):
        hits += best("keys", [key for _, key in named], _NAMED_PASSAGES)
    return {hit.passage.key: hit for hit in hits}


def _estimated(
    database: Database, corpus: Corpus, sample: PassageTable, stems: Sequence[str]
) -> Statistics:
    share = queries.sampled_share(corpus)
    seen = dict(zip(stems, np.count_nonzero(sample.counts(stems), axis=1).tolist(), strict=True))
    holders = {stem: count / share for stem, count in seen.items()}
    if rare := [stem for stem in stems if seen[stem] < COMMON]:
        holders.update(zip(rare, queries.holders(database, corpus, rare), strict=True))
    passages = max([len(sample.passages) / share, *holders.values()])
    return Statistics.of(passages, sample.lengths.mean(), list(holders.values()))


def _table(database: Database, corpus: Corpus, filters: Filters, *, sampled: bool) -> PassageTable:
    """After a change, only the new passages' words and vectors are read."""
    scope, state = _Scope(corpus.key, filters, sampled), _state(corpus)
    with _holding:
        held = _held.setdefault(database, OrderedDict())
        if state and scope in held and held[scope].state == state:
            held.move_to_end(scope)
            return held[scope].table
        earlier = [t for own, (_, t) in held.items() if own._replace(filters=filters) == scope]
    known = {key: content for table in earlier for key, content in table.contents().items()}
    listed = (queries.sample if sampled else queries.passages)(database, corpus, filters)
    new = {passage.key: passage[:2] for passage in listed if passage[:2] not in known}
    for row in queries.contents(database, list(new), vectors=not sampled):
        if row["words"] is not None:  # or it has just been removed, and added again
            known[new[row["key"]]] = Content.of(row["words"], row["vector"])
    table = PassageTable({p: known[p[:2]] for p in listed if p[:2] in known})
    is_steady = state == _state(find_corpus(database, corpus.name))
    with _holding:
        held[scope] = _Held(state if is_steady else None, table)
        held.move_to_end(scope)
        if len(held) > _TABLES_HELD:
            held.popitem(last=False)
    return table


def _state(corpus: Corpus | None) -> object:
    """None while passages may yet get their vectors, which changes no version."""
    return corpus and corpus.extracted_by and (corpus.version, corpus.extracted_by)
