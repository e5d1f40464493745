"""Finding the tuples and the entities of passages, from one parse."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from kgstore.core.keys import content_key
from kgstore.core.progress import log
from kgstore.extraction import arguments
from kgstore.extraction.context import MAX_SENTENCE_CHARACTERS
from kgstore.extraction.entities.finder import find_entities
from kgstore.extraction.entities.mentions import Text
from kgstore.extraction.extractor import extract_distinct
from kgstore.extraction.rows import row_tuples
from kgstore.store.extracted import PassageFacts
from kgstore.values.documents import CODE, ROW, Sentence, StoredPassage
from kgstore.values.tuples import Extraction

if TYPE_CHECKING:
    from spacy.tokens import Doc

_Tuples = dict[str, list[Extraction] | None]


def tuples_of(extractor: str, sentences: Sequence[Sentence]) -> _Tuples:
    """By key. None where the extractor ran out of time."""
    found: _Tuples = {s.key: row_tuples(s.text) for s in sentences if s.form == ROW}
    found |= {s.key: [] for s in sentences if s.form == CODE}
    if prose := [s for s in sentences if s.key not in found]:
        tuples = extract_distinct(extractor, [s.text for s in prose], [s.before for s in prose])
        found.update(zip((s.key for s in prose), tuples, strict=True))
    return found


def read_passages(
    extractor: str, passages: Sequence[tuple[str, StoredPassage]], unread: Collection[str]
) -> dict[str, PassageFacts]:
    """Each passage comes with its document's key. Only `unread` sentences need tuples."""
    sentences = [sentence for _, passage in passages for sentence in passage.sentences]
    docs, tuples = _parsed(extractor, sentences)
    tuples |= tuples_of(
        extractor, [s for s in sentences if s.key in unread and s.key not in tuples]
    )
    if late := sum(found is None for found in tuples.values()):
        log.warning("%d sentence(s) took too long. The next `corpus extract` tries again.", late)
    return {p.key: _reading(document, p, docs, tuples) for document, p in passages}


def _wording(sentence: Sentence) -> str:
    """A row's cells, without the names of its columns, which every row repeats."""
    return (sentence.form == ROW and sentence.original) or sentence.text


def _parsed(extractor: str, sentences: Sequence[Sentence]) -> tuple[dict[str, "Doc"], _Tuples]:
    """Their parses; and the tuples of prose, if those come from the same parse."""
    from kgstore.extraction import parse, trees

    short = [s for s in sentences if s.form != CODE and len(_wording(s)) <= MAX_SENTENCE_CHARACTERS]
    prose = [s for s in short if s.form != ROW] if extractor == "parse" else []
    docs: dict[str, Doc] = {}
    tuples: _Tuples = {}
    both = parse.read([s.text for s in prose], [s.before for s in prose])
    for sentence, (doc, found) in zip(prose, both, strict=True):
        docs[sentence.key], tuples[sentence.key] = doc, found
    rest = {s.key: _wording(s) for s in short if s.key not in docs}
    return docs | dict(zip(rest, trees.parse(list(rest.values())), strict=True)), tuples


def _reading(
    document: str, passage: StoredPassage, docs: dict[str, "Doc"], tuples: _Tuples
) -> PassageFacts:
    texts = [Text(_wording(s), s.form, docs.get(s.key)) for s in passage.sentences]
    topics, mentions = find_entities(passage.title, passage.heading, texts)
    keys = [sentence.key for sentence in passage.sentences]
    return PassageFacts(
        # Records of one title are parts of one text.
        content_key(document, passage.record and (passage.title or passage.record))[:12],
        topics,
        {
            key: [(mention, arguments.term(mention.text)) for mention in found]
            for key, found in zip(keys, mentions, strict=True)
        },
        {key: found for key in keys if (found := tuples.get(key)) is not None},
    )
