"""Keys for passages and sentences that outlast a move, and an edit elsewhere in the file."""

import hashlib
from collections.abc import Iterable

from kgstore.extraction.context import needs_context
from kgstore.store.corpus import Document
from kgstore.values.documents import CODE, PROSE, Passage, Sentence, StoredPassage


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
        self.inherited = False

    def passage(self, passage: Passage) -> StoredPassage:
        sentences, previous, context = [], "", ""
        for text, line, page, original, form, *_ in passage.statements:
            before = context if context and form == PROSE and needs_context(text) else ""
            key = self._key(text, before, (previous, passage.heading, passage.record))
            if key in self._kept:
                key, self.inherited = self._kept[key], True
            place = (self._source, line, page)
            sentences.append(
                Sentence(key, text, *place, before, original, form, self._document.edition)
            )
            previous, context = text, "" if form == CODE else text
        self._position += 1
        return StoredPassage.of(passage, self._position - 1, sentences)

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


def _hash(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()
