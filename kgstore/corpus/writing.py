"""Writing documents in batches, to Neo4j and to the search index alike."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from kgstore.core.background import Background
from kgstore.corpus.index import open_index
from kgstore.corpus.relating import relate
from kgstore.corpus.settling import settle
from kgstore.store.corpus import Document
from kgstore.store.database import Database
from kgstore.store.drafts import Editor, Swap, drafts, editing
from kgstore.store.passage_search import drop_indexes
from kgstore.values.documents import StoredPassage

_SENTENCES_AT_ONCE = 5000
_CHARACTERS_AT_ONCE = 2_000_000
_DOCUMENTS_AT_ONCE = 1000


@dataclass
class _Batch:
    begun: list[Document] = field(default_factory=list)
    passages: list[StoredPassage] = field(default_factory=list)
    swaps: list[Swap] = field(default_factory=list)
    headed: list[Swap] = field(default_factory=list)
    same: list[Document] = field(default_factory=list)
    sentences: int = 0
    characters: int = 0


@contextmanager
def writing(database: Database, name: str) -> Iterator["Writer"]:
    """What an interrupted change left behind is cleared first."""
    with editing(database, name) as editor, Background() as background:
        writer = Writer(database, editor, background)
        editor.relate = partial(relate, corpus=editor.corpus)
        if editor.interrupted:
            writer.finish()
        yield writer
        writer.finish()


class Writer:
    """Small files share a batch, and a large one fills many. One is written as the next is read."""

    def __init__(self, database: Database, editor: Editor, background: Background) -> None:
        self.corpus = editor.corpus
        self.index = open_index(database, self.corpus)
        self.database = database
        self.editor = editor
        self._background = background
        self._batch = _Batch()
        self._open: str | None = None
        self._discarded = False
        self._replacing: set[str] = set()

    def begin(self, old: Document | None, new: Document) -> None:
        self._open = new.edition
        self._batch.begun.append(new)
        if old:
            self._replacing.add(new.edition)

    def add(self, passage: StoredPassage) -> None:
        batch = self._batch
        batch.passages.append(passage)
        batch.sentences += len(passage.sentences)
        batch.characters += sum(len(sentence.text) for sentence in passage.sentences)
        self._send_if_full()

    def abandon(self) -> None:
        """Give up the document that was begun. Readers never see any of it."""
        edition, self._open, batch = self._open, None, self._batch
        while batch.passages and batch.passages[-1].edition == edition:
            batch.sentences -= len(batch.passages.pop().sentences)
        if batch.begun and batch.begun[-1].edition == edition:
            batch.begun.pop()

    def swap(
        self,
        old: Document | None,
        new: Document | None,
        about: Mapping[str, Any] | None = None,
        *,
        headed: bool = False,
    ) -> None:
        # With Elasticsearch, sections wait for extraction to bring their passages to Neo4j.
        here = self.corpus.backend == "neo4j"
        swap, self._open = Swap(old, new, {**(about or {}), "outlined": here or None}), None
        self._batch.swaps.append(swap)
        self._batch.headed += [swap] * (headed and here)
        self._send_if_full()

    def describe(self, document: Document) -> None:
        self._batch.same.append(document)
        self._send_if_full()

    def finish(self) -> None:
        """Write all that is waiting, and leave no draft."""
        self._send()
        self._background.wait()
        self.editor.settle()
        self._discard(keep=None)
        if self._discarded or self.editor.interrupted:
            settle(self.database, self.corpus, announce=True)

    def _send_if_full(self) -> None:
        batch = self._batch
        if (
            batch.sentences >= _SENTENCES_AT_ONCE
            or batch.characters >= _CHARACTERS_AT_ONCE
            or len(batch.swaps) + len(batch.same) >= _DOCUMENTS_AT_ONCE
        ):
            self._send()

    def _send(self) -> None:
        batch, unfinished, self._batch = self._batch, self._open, _Batch()
        self._background.run(lambda: self._write(batch, unfinished))

    def _write(self, batch: _Batch, unfinished: str | None) -> None:
        if batch.passages:
            # With Elasticsearch, Neo4j can hold parts only of a document that it had before.
            elsewhere = self.corpus.backend != "neo4j"
            staged = [p for p in batch.passages if not elsewhere or p.edition in self._replacing]
            self.editor.stage(batch.begun, staged)
            self.index.add(batch.passages)
        if batch.same:
            self.editor.describe(batch.same)
        if batch.headed:
            self.editor.outline(batch.headed)
        if batch.swaps:
            self.index.commit()
            self.editor.publish(batch.swaps)
            if any(swap.old and swap.new for swap in batch.swaps):
                self._discard(keep=unfinished)

    def _discard(self, keep: str | None) -> None:
        doomed = {key: e for key, e in drafts(self.database, self.corpus).items() if key != keep}
        if not self.editor.current().files:
            self.index.drop()  # for a large one, much quicker than emptying it
            if self.editor.current().indexed is not None:
                drop_indexes(self.database, self.corpus)
        elif doomed:
            self.index.remove(list(doomed.values()))
        if doomed:
            self._discarded = True
            self.editor.discard(list(doomed))
