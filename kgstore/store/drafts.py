"""Changing a corpus so that readers see each document whole, or not at all.

A new edition is written under a Draft node, in as many transactions as it takes, and shares what
is unchanged with the old one. One small transaction then makes the draft the Document, and the
old Document a draft. Whatever drafts are left can be deleted at leisure.
"""

import secrets
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from kgstore.core.errors import StoreError
from kgstore.core.keys import content_key
from kgstore.core.progress import log
from kgstore.store.corpus import Corpus, Document, backend, corpus_key, read_corpora
from kgstore.store.corrections import follow_renames
from kgstore.store.database import Database, Row, Transaction
from kgstore.store.deletion import prune
from kgstore.store.entities import Home
from kgstore.store.passages import keep_attached, write_passages
from kgstore.store.sections import Outlined, write_sections
from kgstore.store.withdrawal import withdraw
from kgstore.values.documents import StoredPassage

_SETTLED_AT_ONCE = 20_000
_RELEASED_AT_ONCE = 2000
_SILENT_SECONDS = 3.0

T = TypeVar("T")


class Swap(NamedTuple):
    old: Document | None
    new: Document | None
    about: Mapping[str, Any] = {}
    """Further properties of the new one."""


def drafts(database: Database, corpus: Corpus) -> dict[str, str]:
    """The edition of each draft, by its key."""
    return {r["key"]: r["edition"] for r in database.read("corpus/drafts", corpus=corpus.key)}


def interrupted(database: Database) -> list[str]:
    """The names of the corpora whose last change has neither ended nor a process behind it."""
    edited = database.read("corpus/being_edited", backend=backend(database))
    live = {row["corpus"] for row in database.read("server/transactions")} if edited else ()
    return [row["name"] for row in edited if row["key"] not in live]


@contextmanager
def editing(database: Database, name: str) -> Iterator["Editor"]:
    """Wait for the sole right to change a corpus. So any draft that is there was abandoned."""
    waiting = threading.Timer(
        _SILENT_SECONDS, log.warning, ("Waiting for another change to the corpus %r to end.", name)
    )
    waiting.start()
    try:
        with database.taking_turn(corpus_key(database, name)):
            waiting.cancel()
            editor = Editor(database, name)
            yield editor
            editor.end()
    finally:
        waiting.cancel()


class Editor:
    def __init__(self, database: Database, name: str) -> None:
        self._database = database
        self._key = corpus_key(database, name)
        self._token = secrets.token_hex(8)
        # Two stores may share one Elasticsearch, so an index there has a random name.
        index = None if backend(database) == "neo4j" else secrets.token_hex(6)
        new = {"name": name, "backend": backend(database), "index": index}
        (earlier,) = database.write("corpus/begin", corpus=self._key, editor=self._token, **new)
        self.interrupted: bool = earlier["interrupted"]
        """Whether the last editor did not get to its end."""
        self.removal: str | None = earlier["removal"]
        """What that one had still to remove."""
        self.corpus = self.current()
        self.relate: Callable[[Transaction], bool] = lambda _: False
        """Ends a change. It sets the edges between documents, and says whether any changed."""

    def current(self) -> Corpus:
        return read_corpora(self._database, [self._key])[0]

    def end(self) -> None:
        def end(transaction: Transaction, version: str) -> None:
            changed = self.interrupted or version != self.corpus.version
            if changed and self.relate(transaction):
                self._changed(transaction, version, (), ())
            transaction.run("corpus/end", corpus=self._key)

        self._transact(end)

    def plan(self, removal: str | None) -> None:
        """Record a removal before its first step, and None after its last."""
        self._transact(
            lambda tx, _: tx.run("corpus/plan_removal", corpus=self._key, removal=removal)
        )

    def stage(self, begun: Sequence[Document], passages: Sequence[StoredPassage]) -> None:
        """Start drafts for these documents, and add passages to those or to earlier ones."""

        def write(transaction: Transaction, _: str) -> None:
            rows = [{"edition": document.edition, "path": document.path} for document in begun]
            transaction.run("corpus/new_drafts", corpus=self._key, rows=rows)
            if self.corpus.backend == "neo4j":
                write_passages(transaction, self.corpus, passages, draft=True)
            elif passages:
                keep_attached(transaction, self.corpus, passages)

        self._transact(write)

    def outline(self, swaps: Sequence[Swap]) -> None:
        """Give the new editions their sections, while they are still drafts."""
        drafts = [
            Outlined.of(new, new.edition, about.get("date")) for _, new, about in swaps if new
        ]
        self._transact(lambda transaction, _: write_sections(transaction, self.corpus.name, drafts))

    def publish(self, swaps: Sequence[Swap]) -> None:
        """The search index must hold the new editions by now."""
        old = [swap.old for swap in swaps if swap.old]
        new = [swap.new for swap in swaps if swap.new]
        moves = {a.path: b.path for a, b, _ in swaps if a and b and a.path != b.path}
        renamed = {a.source: b.source for a, b, _ in swaps if a and b and a.source != b.source}
        replaced = [a.key for a, b, _ in swaps if a and b]
        rows = [{**about, **_properties(document)} for _, document, about in swaps if document]

        def swap(transaction: Transaction, version: str) -> bool:
            transaction.run("corpus/retire", keys=[document.key for document in old])
            transaction.run("corpus/publish", corpus=self._key, rows=rows)
            if moves:
                transaction.run("corpus/follow_moves", name=self.corpus.name, moves=moves)
            if renamed:
                follow_renames(transaction, Home(self.corpus.name, self.corpus.backend), renamed)
            self._changed(transaction, version, old, new)
            return bool(replaced) and self._settle_some(transaction, replaced)

        unsettled: bool = self._transact(swap)
        if unsettled:
            self.settle()

    def describe(self, documents: Sequence[Document]) -> None:
        """Record new digests for files that still give the passages that are stored."""
        rows = list(map(_properties, documents))
        self._transact(lambda transaction, _: transaction.run("corpus/describe", rows=rows))

    def settle(self) -> None:
        """Finish moving sentences to their new lines, where that takes many transactions."""
        keys = [row["key"] for row in self._database.read("corpus/unsettled", corpus=self._key)]

        def settle_some(transaction: Transaction, version: str) -> bool:
            self._changed(transaction, version, (), ())  # headings are searched too
            return self._settle_some(transaction, keys)

        unsettled = bool(keys)
        while unsettled:
            unsettled = self._transact(settle_some)

    def discard(self, keys: Sequence[str]) -> None:
        """Delete drafts, with what only they hold, and withdraw the graphs that cite any of it.
        No graph can come to cite it meanwhile: a write checks that a document holds its text."""
        withdraw(self._database, self._database.read("corpus/citing", drafts=list(keys)))
        some = {"drafts": list(keys), "limit": _RELEASED_AT_ONCE}

        def discard_some(transaction: Transaction, _: str) -> bool:
            transaction.run("corpus/delete_sections", drafts=list(keys))
            (passages,) = transaction.run("corpus/release_passages", **some)
            prune(transaction, sentences=(), passages=passages["keys"])
            if passages["released"] == _RELEASED_AT_ONCE:
                return True
            unset = {self.corpus.search_property: None}
            (sentences,) = transaction.run("corpus/release_sentences", unset=unset, **some)
            prune(transaction, sentences=sentences["keys"])
            if sentences["released"] == _RELEASED_AT_ONCE:
                return True
            transaction.run("corpus/delete_drafts", drafts=list(keys))
            return False

        while self._transact(discard_some):
            pass

    def _settle_some(self, transaction: Transaction, keys: list[str]) -> bool:
        (row,) = transaction.run("corpus/settle", keys=keys, limit=_SETTLED_AT_ONCE)
        return bool(row["settled"] == _SETTLED_AT_ONCE)

    def _changed(
        self,
        transaction: Transaction,
        version: str,
        old: Sequence[Document],
        new: Sequence[Document],
    ) -> None:
        # A chain, so that undoing an edit does not bring back a version that a reader saw.
        editions = [[document.edition for document in side] for side in (old, new)]
        transaction.run(
            "corpus/changed",
            corpus=self._key,
            version=content_key(version, editions)[:12],
            files=len(new) - len(old),
            sentences=sum(d.sentences for d in new) - sum(d.sentences for d in old),
            unfinished=-sum(document.digest is None for document in old),
        )

    def _transact(self, work: Callable[[Transaction, str], T]) -> T:
        """`work` is given the corpus's version. A dropped connection may have cost us our turn."""

        def checked(transaction: Transaction) -> T:
            rows = transaction.run("corpus/editor", corpus=self._key, editor=self._token)
            if not rows:
                raise StoreError(
                    f"Another command took over the corpus {self.corpus.name!r} while this one "
                    "was cut off from Neo4j. Run this one again. What was stored is kept."
                )
            return work(transaction, rows[0]["version"])

        return self._database.transact(checked)


def _properties(document: Document) -> Row:
    row = document._asdict()
    flags = {name: row[name] or None for name in ("inherited", "uploaded")}
    return {"kg_key": row.pop("key"), **row, **flags}
