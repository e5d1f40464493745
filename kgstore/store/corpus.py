"""The records of corpora and their documents."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kgstore.core.keys import content_key
from kgstore.store.database import Database, Row, Transaction
from kgstore.values.documents import Sentence


class Document(NamedTuple):
    key: str
    """Stays the same through edits and moves."""
    path: str
    edition: str
    """Names this version of it: its key, and after format 1, a full stop and a hash."""
    digest: str | None = None
    """Of the file's bytes and of how they were read. None where format 1 left it half added."""
    sentences: int = 0
    source: str | None = None
    size: int | None = None
    content: str | None = None
    """A hash of the file's bytes alone, by which it is known after a move."""
    wording: str | None = None
    """A hash of the passages that it gave."""
    inherited: bool = False
    """Whether any of its sentences has a key from format 1."""


@dataclass(frozen=True)
class Corpus:
    key: str
    name: str
    backend: str
    index: str
    """Names its search index. Random, since two stores may share one Elasticsearch."""
    version: str
    """Changes when what a search returns may change."""
    files: int
    sentences: int
    complete: bool
    revision: int
    """The store's count of changes to any corpus, when this was read."""
    outdated: bool
    """Its Elasticsearch index still lacks the words that format 1 left out."""

    @property
    def search_property(self) -> str:
        return f"search_{self.index}"


def backend(database: Database) -> str:
    return "elasticsearch" if database.login.connections.elasticsearch_url else "neo4j"


def corpus_key(database: Database, name: str) -> str:
    return content_key("corpus", name, backend(database))


def read_corpora(database: Database, keys: Sequence[str]) -> list[Corpus]:
    return [Corpus(**row) for row in database.read("read/corpora", keys=keys)]


def list_corpora(database: Database) -> list[Corpus]:
    """With those that have no file yet."""
    return read_corpora(database, database.read("read/corpus_keys")[0]["keys"])


def find_corpus(database: Database, name: str) -> Corpus | None:
    """None too while its first file is being added."""
    return next((c for c in read_corpora(database, [corpus_key(database, name)]) if c.files), None)


def documents(
    database: Database, corpus: Corpus, unless_read_by: Sequence[str] | None = None
) -> list[Document]:
    found = database.read("read/documents", corpus=corpus.key, unless=unless_read_by)
    rows = (row["document"] for row in found)
    return [
        Document(row["kg_key"], **{name: row[name] for name in row.keys() & Document._fields[1:]})
        for row in rows
    ]


def current_editions(database: Database, editions: Iterable[str]) -> set[str]:
    rows = database.read("read/current_editions", editions=list(editions))
    return {row["edition"] for row in rows}


def last_erase(transaction: Transaction) -> int:
    """The revision at which text was last erased. What was searched before it may hold that."""
    return int(transaction.run("read/last_erase")[0]["erased"])


def mark_reindexed(database: Database, corpus: Corpus) -> None:
    database.write("corpus/reindexed", corpus=corpus.key)


def sentence_properties(sentence: Sentence, corpus: Corpus) -> Row:
    return {
        "kg_key": sentence.key,
        "corpus": corpus.name,
        "text": sentence.text,
        "before": sentence.before or None,
        "source": sentence.source,
        "line": sentence.line,
        "page": sentence.page,
        "original": sentence.original,
        "form": sentence.form,
    }


def extracted_sentences(database: Database, corpus: Corpus) -> int:
    """How many of its sentences some extractor has read."""
    return int(database.read("read/extracted_count", corpus=corpus.key)[0]["extracted"])
