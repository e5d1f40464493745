"""The records of corpora and their documents."""

from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import chain, count
from pathlib import PurePath
from typing import NamedTuple

from kgstore.core.errors import MissingError
from kgstore.core.keys import content_key
from kgstore.runtime.uploads import Upload, Uploads
from kgstore.store.database import Database, Row, Transaction
from kgstore.store.retrying import unchanged
from kgstore.values.documents import Sentence

_visible: ContextVar[Container[str] | None] = ContextVar("corpora", default=None)


class Document(NamedTuple):
    key: str
    """Stays the same through edits and moves."""
    path: str
    edition: str
    """Names this version of it: its key, and after format 1, a full stop and a hash."""
    digest: str | None = None
    """Of the file's bytes and of how they were read. None where format 1 left it half added."""
    sentences: int = 0
    source: str = ""
    """The name that it is listed and cited by. No other document of its corpus has it."""
    size: int | None = None
    content: str | None = None
    """A hash of the file's bytes alone, by which it is known after a move."""
    wording: str | None = None
    """A hash of the passages that it gave."""
    inherited: bool = False
    """Whether any of its sentences has a key from format 1."""
    uploaded: bool = False
    """Whether it came through the service, which keeps its file."""
    given: str | None = None
    """The fields that the user gave it, as JSON."""


@dataclass(frozen=True)
class Corpus:
    key: str
    name: str
    backend: str
    index: str
    """Names its search index."""
    version: str
    """Changes when what a search returns may change."""
    files: int
    sentences: int
    complete: bool
    revision: int
    """The store's count of changes to any corpus, when this was read."""
    outdated: bool
    """Its Elasticsearch index still lacks the words that format 1 left out."""
    encoder: str | None = None
    """The model that embeds its passages, once one is chosen or has been used."""
    encoder_digest: str | None = None
    extracted_by: list[str] | None = None
    """The versions that have read all its documents, if any have."""
    indexed: bool | None = None
    """Whether the indexes of its passages are ready. None if it has never needed them."""

    @property
    def search_property(self) -> str:
        return f"search_{self.index}"

    @property
    def label(self) -> str:
        """That of the passages in its indexes."""
        return f"Indexed_{self.index}"


def backend(database: Database) -> str:
    return "elasticsearch" if database.login.connections.elasticsearch_url else "neo4j"


def corpus_key(database: Database, name: str) -> str:
    return content_key("corpus", name, backend(database))


def read_corpora(database: Database, keys: Sequence[str]) -> list[Corpus]:
    return [Corpus(**row) for row in database.read("read/corpora", keys=keys)]


def list_corpora(database: Database) -> list[Corpus]:
    """With those that have no file yet."""
    found = read_corpora(database, database.read("read/corpus_keys")[0]["keys"])
    visible = _visible.get()
    return [corpus for corpus in found if visible is None or corpus.name in visible]


@contextmanager
def seeing_only(names: Container[str] | None) -> Iterator[None]:
    """In this thread no other corpus is listed, so no advice or note can name one."""
    earlier = _visible.set(names)
    try:
        yield
    finally:
        _visible.reset(earlier)


def find_corpus(database: Database, name: str) -> Corpus | None:
    """None too while its first file is being added."""
    return next((c for c in read_corpora(database, [corpus_key(database, name)]) if c.files), None)


def require_corpus(database: Database, name: str) -> Corpus:
    if corpus := find_corpus(database, name):
        return corpus
    others = [other for other in list_corpora(database) if other.files]
    option = "" if name == "default" else f" --corpus {name}"
    advice = f"Add one with `kgstore corpus add FOLDER{option}`."
    if any(other.name == name for other in others):
        switch = "Set" if backend(database) == "neo4j" else "Unset"
        advice += f" {switch} ELASTICSEARCH_URL to use the one of that name in the other back end."
    elif others:
        advice += f" Or pick one with --corpus: {', '.join(other.name for other in others)}."
    raise MissingError(f"There is no corpus called {name!r}. {advice}")


def documents(
    database: Database, corpus: Corpus, unless_read_by: Sequence[str] | None = None
) -> list[Document]:
    if unless_read_by and corpus.extracted_by == unless_read_by:
        return []
    found = database.read("read/documents", corpus=corpus.key, unless=unless_read_by)
    uploads, listed = Uploads(database.login.connections.home), []
    for row in (row["document"] for row in found):
        if row.get("uploaded"):  # its home may have been moved, or restored elsewhere
            row["path"] = str(uploads.path(Upload(corpus.name, row["source"])))
        fields = {name: row[name] for name in row.keys() & Document._fields[1:]}
        listed.append(Document(row["kg_key"], **fields))
    return listed


def unique_name(path: PurePath, wanted: str, taken: Container[str]) -> str:
    """The name that is `wanted`, with as many of its path's folders before it as that takes."""
    lengths = range(len(PurePath(wanted).parts) + 1, len(path.parts) + 1)
    longer = (PurePath(*path.parts[-length:]).as_posix() for length in lengths)
    numbered = (f"{path.as_posix()} ({number})" for number in count(2))
    return next(name for name in chain([wanted], longer, numbered) if name not in taken)


def current_editions(database: Database | Transaction, editions: Iterable[str]) -> dict[str, str]:
    """Those that are in a corpus now, each with its document's name."""
    rows = database.read("read/current_editions", editions=list(editions))
    return {row["edition"]: row["source"] for row in rows}


def watching(database: Database, corpus: Corpus) -> AbstractContextManager[None]:
    """For a search. One that spans a change may see half of it."""

    def version() -> tuple[str, str] | None:
        now = find_corpus(database, corpus.name)
        return (now.index, now.version) if now else None

    seen = corpus.index, corpus.version
    return unchanged(f"The corpus {corpus.name!r}", seen, version, strict=False)


def record_encoder(database: Database, corpus: Corpus, name: str, digest: str) -> Corpus:
    """Unless it has one by now."""
    database.write("corpus/record_encoder", corpus=corpus.key, name=name, digest=digest)
    return next(iter(read_corpora(database, [corpus.key])), corpus)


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
