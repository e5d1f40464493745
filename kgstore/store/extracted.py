"""What `corpus extract` has still to do, and storing what it has made."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from kgstore.language.words import name_stems
from kgstore.store.corpus import Corpus, Document
from kgstore.store.database import Database, Row, Transaction
from kgstore.store.entities import Home, add_links, remove_links
from kgstore.store.passages import attach_passages
from kgstore.store.tuples import add_predicates, term_key
from kgstore.values.documents import StoredPassage
from kgstore.values.entities import Link, Mention
from kgstore.values.tuples import Extraction


class ExtractionVersions(NamedTuple):
    """The versions of all that reads a passage. What others made is made again."""

    extractor: str
    entities: str
    encoder: str


class Needs(NamedTuple):
    """What a passage lacks."""

    sentences: list[str]
    """The keys of those that the extractor has not read."""
    entities: bool
    vector: bool


class PassageFacts(NamedTuple):
    """What was found in a passage."""

    scope: str
    topics: Sequence[Mention]
    mentions: Mapping[str, Sequence[tuple[Mention, str]]]
    """By sentence. Each comes with the term that it would be in a tuple."""
    tuples: Mapping[str, Sequence[Extraction]]
    """By sentence, but for those on which the extractor ran out of time."""
    dates: Mapping[str, tuple[str | None, str | None]]
    """By sentence, the date that it states, or a day with no year."""


class Indexed(NamedTuple):
    """What a passage is found by."""

    vector: list[float]
    stems: list[str]


def padded(stem: str) -> str:
    """With a space of its own on each side, Cypher can count it by string functions alone."""
    return f" {stem} "


def mark_documents(
    database: Database, corpus: Corpus, documents: Sequence[Document], versions: ExtractionVersions
) -> None:
    """Note which of these are done, so that the next run need not look at their passages."""
    rows = [(d.key, d.edition, "".join(map(padded, name_stems(d.source)))) for d in documents]
    database.write(
        "write/extracted_documents", corpus=corpus.key, rows=rows, versions=list(versions)
    )


def mark_corpus(database: Database, corpus: Corpus, versions: ExtractionVersions) -> None:
    database.write("write/extracted_corpus", corpus=corpus.key, versions=list(versions))


def needs_of(
    database: Database, passages: Sequence[StoredPassage], versions: ExtractionVersions
) -> list[Needs]:
    """One that only Elasticsearch has lacks everything."""
    keys = [passage.key for passage in passages]
    known = _needs(database.read("read/passage_needs", keys=keys, **versions._asdict()))
    return [known.get(p.key, Needs([s.key for s in p.sentences], True, True)) for p in passages]


def _needs(rows: Sequence[Row]) -> dict[str, Needs]:
    return {row.pop("key"): Needs(**row) for row in rows}


def write_passages(
    database: Database,
    corpus: Corpus,
    versions: ExtractionVersions,
    passages: Sequence[StoredPassage],
    readings: Mapping[str, PassageFacts],
    vectors: Mapping[str, Indexed],
) -> int:
    """In one transaction. Returns how many sentences are newly read."""

    def write(transaction: Transaction) -> int:
        attach_passages(transaction, corpus, passages)
        # Asked again, under the lock: another command may have removed or finished some.
        keys = [passage.key for passage in passages]
        needs = _needs(transaction.run("read/passage_needs", keys=keys, **versions._asdict()))
        read = {key: readings[key] for key in needs if needs[key].entities and key in readings}
        tuples = {
            sentence: reading.tuples[sentence]
            for key, reading in read.items()
            for sentence in needs[key].sentences
            if sentence in reading.tuples
        }
        transaction.run("write/sentences_read", keys=list(tuples), extractor=versions.extractor)
        add_predicates(transaction, versions.extractor, tuples)

        remove_links(transaction, passages=read)
        terms = _terms(transaction, versions.extractor, read, tuples)
        links = [link for key, reading in read.items() for link in _links(key, reading, terms)]
        add_links(transaction, Home(corpus.name, corpus.backend), links)

        whole = [key for key in read if tuples.keys() >= set(needs[key].sentences)]
        dates = [(key, *date) for r in read.values() for key, date in r.dates.items() if any(date)]
        transaction.run("write/passages_read", keys=whole, entities=versions.entities, dates=dates)
        rows = [
            (key, vector, "".join(map(padded, stems)), len(stems))
            for key, (vector, stems) in vectors.items()
            if key in needs
        ]
        if rows:
            size = len(rows[0][1])
            transaction.run(
                "write/passage_vectors",
                rows=rows,
                encoder=versions.encoder,
                label=corpus.label,
                corpus=corpus.key,
                size=size,
            )
        return len(tuples)

    return database.transact(write)


def _terms(
    transaction: Transaction,
    extractor: str,
    readings: Mapping[str, PassageFacts],
    fresh: Mapping[str, Sequence[Extraction]],
) -> dict[str, set[str]]:
    """The terms of each sentence's tuples."""
    terms = {key: {a.term for e in found for a in e.arguments} for key, found in fresh.items()}
    earlier = [key for reading in readings.values() for key in reading.mentions if key not in fresh]
    rows = transaction.run("read/sentence_terms", keys=earlier, extractor=extractor)
    return terms | {row["key"]: set(row["terms"]) for row in rows}


def _links(passage: str, reading: PassageFacts, terms: Mapping[str, set[str]]) -> Iterator[Link]:
    for topic in reading.topics:
        yield Link(passage, None, topic, reading.scope)
    for sentence, mentions in reading.mentions.items():
        for mention, term in mentions:
            named_by = term_key(term) if term in terms.get(sentence, ()) else None
            yield Link(passage, sentence, mention, reading.scope, named_by)


def tuples_without_vectors(database: Database, document: str) -> list[tuple[str, str]]:
    rows = database.read("read/tuples_without_vectors", document=document)
    return [(row["key"], row["tuple"]) for row in rows]


def write_tuple_vectors(database: Database, rows: list[tuple[str, list[float]]]) -> None:
    database.write("write/predicate_vectors", rows=rows)


def coverage(database: Database, corpus: Corpus, of: str) -> tuple[int, int]:
    """How many have `of` (tuples, entities or tuple_vectors), and how many could."""
    (row,) = database.read(f"read/coverage_{of}", corpus=corpus.key)
    return row["done"], row["total"]
