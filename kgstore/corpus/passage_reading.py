"""Finding the tuples and the entities of passages, from one parse."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from kgstore.core.keys import content_key
from kgstore.core.progress import log
from kgstore.extraction import arguments
from kgstore.extraction.context import MAX_SENTENCE_CHARACTERS
from kgstore.extraction.entities.finder import Found, find_entities
from kgstore.extraction.entities.mentions import Text
from kgstore.extraction.entities.references import with_references
from kgstore.extraction.entities.stated_dates import stated_date
from kgstore.extraction.entities.types import to_type, with_types
from kgstore.extraction.extractor import extract_distinct
from kgstore.extraction.rows import row_tuples
from kgstore.store.extracted import PassageFacts
from kgstore.values.documents import CODE, ROW, Sentence, StoredPassage
from kgstore.values.options import HardwareOptions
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


class Parsed(NamedTuple):
    """A passage whose names have no types yet."""

    document: str
    passage: StoredPassage
    texts: list[Text]
    found: Found
    tuples: _Tuples


def parse_passages(
    extractor: str, passages: Sequence[tuple[str, StoredPassage]], unread: Collection[str]
) -> list[Parsed]:
    """Each passage comes with its document's key. Only `unread` sentences need tuples."""
    sentences = [sentence for _, passage in passages for sentence in passage.sentences]
    docs, tuples = _parsed(extractor, sentences)
    tuples |= tuples_of(
        extractor, [s for s in sentences if s.key in unread and s.key not in tuples]
    )
    if late := sum(found is None for found in tuples.values()):
        log.warning("%d sentence(s) took too long. The next `corpus extract` tries again.", late)
    parsed = []
    for document, p in passages:
        texts = [Text(_wording(s), s.form, docs.get(s.key)) for s in p.sentences]
        parsed.append(Parsed(document, p, texts, find_entities(p.title, p.heading, texts), tuples))
    return parsed


def facts_of(options: HardwareOptions, passages: Sequence[Parsed]) -> dict[str, PassageFacts]:
    """The rest, which takes the encoder, and so cannot run beside it."""
    from kgstore.models.encoder import using_encoder
    from kgstore.models.recogniser import types_of

    names = list(
        dict.fromkeys(name for parsed in passages for name in to_type(parsed.texts, parsed.found))
    )
    with using_encoder(options) as encoder:
        types = dict(zip(names, types_of(encoder, names), strict=True))
    return {parsed.passage.key: _facts(parsed, types) for parsed in passages}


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


def _facts(parsed: Parsed, types: Mapping[tuple[str, str], str]) -> PassageFacts:
    document, passage, texts, found, tuples = parsed
    # Records of one title are parts of one text.
    scope = content_key(document, passage.record and (passage.title or passage.record))[:12]
    topics, typed = with_types(texts, found, types)
    keys = [sentence.key for sentence in passage.sentences]
    mentions = dict(zip(keys, with_references(passage.title, scope, texts, typed), strict=True))
    return PassageFacts(
        scope,
        topics,
        {key: [(m, arguments.term(m.text)) for m in own] for key, own in mentions.items()},
        {key: own for key in keys if (own := tuples.get(key)) is not None},
        {
            key: stated_date(text.text, mentions[key]) if text.form != CODE else (None, None)
            for key, text in zip(keys, texts, strict=True)
        },
    )
