"""What a search reads of a corpus's passages, and the indexes that a large corpus has."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from kgstore.core.progress import log
from kgstore.core.streams import batched
from kgstore.store.corpus import Corpus
from kgstore.store.database import Database, Row
from kgstore.store.walk import filter_parameters, phrase
from kgstore.values.filters import Filters

MOST_SENTENCES_HELD = 35_000
"""Up to here, a command reads all the words and vectors in about a second."""
SAMPLED_SENTENCES = 15_000
_SAMPLE_DIGITS = 8
_AT_ONCE = 5000


class Listed(NamedTuple):
    key: str
    encoder: str
    document: str
    document_words: str
    date: str | None


class Hit(NamedTuple):
    passage: Listed
    words: str
    cosine: float


def is_large(corpus: Corpus) -> bool:
    return corpus.sentences > MOST_SENTENCES_HELD


def make_indexes(database: Database, corpus: Corpus, dimensions: int) -> None:
    """If it is killed, the next call goes on."""
    log.info("Indexing the passages, as the corpus %r has grown large.", corpus.name)
    if corpus.indexed is None:  # a corpus that had its number may have had another encoder
        drop_indexes(database, corpus)
    database.write("search/indexing", corpus=corpus.key, ready=False)
    waiting = database.read("search/unlabelled", corpus=corpus.key, label=corpus.label)
    for rows in batched(waiting, _AT_ONCE):
        database.write("search/label", keys=[row["key"] for row in rows], label=corpus.label)
    database.change_schema("schema/create_passage_search", index=corpus.index, size=str(dimensions))
    database.write("search/indexing", corpus=corpus.key, ready=True)


def drop_indexes(database: Database, corpus: Corpus) -> None:
    database.change_schema("schema/drop_passage_search", index=corpus.index)


def passages(database: Database, corpus: Corpus, filters: Filters) -> list[Listed]:
    rows = database.read("search/passages", corpus=corpus.key, **filter_parameters(filters))
    return [Listed(*row["listed"]) for row in rows]


def sample(database: Database, corpus: Corpus, filters: Filters) -> list[Listed]:
    """Always the same `sampled_share` of an indexed corpus's passages."""
    below = f"{_sampled_keys(corpus):0{_SAMPLE_DIGITS}x}" if sampled_share(corpus) < 1 else "g"
    given = {"below": below, "label": corpus.label, **filter_parameters(filters)}
    return [Listed(*row["listed"]) for row in database.read("search/sample", **given)]


def sampled_share(corpus: Corpus) -> float:
    return min(1.0, _sampled_keys(corpus) / (1 << 4 * _SAMPLE_DIGITS))


def _sampled_keys(corpus: Corpus) -> int:
    return (SAMPLED_SENTENCES << 4 * _SAMPLE_DIGITS) // max(1, corpus.sentences)


def contents(database: Database, keys: Sequence[str], *, vectors: bool) -> Iterator[Row]:
    """Each one's `key`, `words` and `vector`."""
    for some in batched(keys, _AT_ONCE):
        yield from database.read("search/contents", keys=some, vectors=vectors)


def holders(database: Database, corpus: Corpus, stems: Sequence[str]) -> list[int]:
    """How many of an indexed corpus's passages have each."""
    given = {"corpus": corpus.key, "index": corpus.index, "words": list(map(phrase, stems))}
    return [row["holders"] for row in database.read("search/holders", **given)]


def hits(
    database: Database,
    corpus: Corpus,
    by: Literal["words", "meaning", "keys"],
    sought: Sequence[str],
    vector: list[float],
    filters: Filters,
    depth: int,
) -> tuple[list[Hit], bool]:
    """Those of the best `depth` that pass the filters, and whether there are more to be had."""
    (row,) = database.read(
        f"search/by_{by}",
        **({"keys": list(sought)} if by == "keys" else {"words": " ".join(map(phrase, sought))}),
        index=corpus.index,
        label=corpus.label,
        vector=vector,
        depth=depth,
        **filter_parameters(filters),
    )
    found = [Hit(Listed(*listed), words, cosine) for listed, words, cosine in row["candidates"]]
    return found, row["found"] == depth
