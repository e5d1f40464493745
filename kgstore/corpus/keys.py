"""Keys for passages and sentences that outlast a move, and an edit elsewhere in the file."""

import hashlib
from collections.abc import Iterable
from typing import Any

from kgstore.corpus.describing import field_properties
from kgstore.extraction.context import needs_context
from kgstore.store.corpus import Document
from kgstore.values.documents import (
    CODE,
    PROSE,
    Layout,
    Passage,
    Sentence,
    Statement,
    StoredPassage,
)

_OPEN_BLOCKS = 1000  # so that memory does not grow with the file


class Keys:
    """For one pass over one document, in reading order."""

    def __init__(self, document: Document, source: str, earlier: Iterable[StoredPassage]) -> None:
        """`earlier` is an edition whose keys were made otherwise, and are to be kept."""
        self._document = document
        self._source = source
        self._seen: dict[int, int] = {}
        self._position = 0
        self._kept = {
            key: sentence.key
            for passage in earlier
            for sentence, key in zip(passage.sentences, self._stored(passage), strict=True)
            if key != sentence.key
        }
        self._seen.clear()
        self._blocks: dict[tuple[int, int], str] = {}
        self.inherited = False

    def passage(self, passage: Passage) -> StoredPassage:
        sentences, previous, context = [], "", ""
        for statement in passage.statements:
            text, line, page, original, form = statement[:5]
            before = context if context and form == PROSE and needs_context(text) else ""
            key = self._key(text, before, (previous, passage.heading, passage.record))
            if key in self._kept:
                key, self.inherited = self._kept[key], True
            place = (self._source, line, page)
            layout = self._layout(statement, key, passage) if statement.block else None
            sentences.append(
                Sentence(key, text, *place, before, original, form, self._document.edition, layout)
            )
            previous, context = text, "" if form == CODE else text
        self._position += 1
        return StoredPassage.of(passage, self._position - 1, sentences, _extras(passage))

    def _layout(self, statement: Statement, key: str, passage: Passage) -> Layout:
        # Each record counts its own blocks, and has a line of its own.
        own = (statement.line if passage.in_records else 0, statement.block)
        if len(self._blocks) > _OPEN_BLOCKS:
            del self._blocks[next(iter(self._blocks))]
        block, row = self._blocks.setdefault(own, key), statement.row
        return Layout(block, statement.opener, statement.depth, *(row[:-1] if row else ()))

    def _stored(self, passage: StoredPassage) -> Iterable[str]:
        previous = ""
        for sentence in passage.sentences:
            around = (previous, passage.heading, passage.record)
            yield self._key(sentence.text, sentence.before, around)
            previous = sentence.text

    def _key(self, text: str, before: str, around: tuple[str | None, ...]) -> str:
        key = _hash(f"{self._document.key}\0{before}\0{text}")
        # A repeat is known by its surroundings first. By count alone, deleting one would
        # change the keys of all that follow.
        if self._count(key):
            key = _hash(f"{key}{around}")
            if count := self._count(key):
                key = _hash(f"{key}{count}")
        return key

    def _count(self, key: str) -> int:
        number = int(key, 16)  # half the memory, for a file of millions of sentences
        count = self._seen.get(number, 0)
        self._seen[number] = count + 1
        return count


def _extras(passage: Passage) -> dict[str, Any]:
    extras: dict[str, Any] = field_properties(passage.fields) if passage.in_records else {}
    links = [link.target for statement in passage.statements for link in statement.links]
    anchors = [name for statement in passage.statements for name in statement.anchors]
    for name, values in (("links", links), ("anchors", anchors)):
        if values:
            extras[name] = list(dict.fromkeys(values))
    return extras


def _hash(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()
