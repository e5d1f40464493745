"""kgstore's own extractor: n-ary tuples read off spaCy's dependency parse."""

from collections.abc import Iterator, Sequence

from spacy.tokens import Doc

from kgstore.extraction import claims, phrases
from kgstore.extraction.arguments import is_time
from kgstore.extraction.clauses import clause_tuples
from kgstore.extraction.context import usable_context
from kgstore.extraction.mending import mended
from kgstore.extraction.phrases import Cut
from kgstore.extraction.trees import parse
from kgstore.extraction.words import SUBJECTS, Word, children, words_of
from kgstore.values.tuples import Extraction

_APPOSITION = 0.7


class ParseExtractor:
    def extract(
        self, sentences: Sequence[str], before: Sequence[str] = ()
    ) -> list[list[Extraction]]:
        return [tuples for _, tuples in read(sentences, before)]

    def close(self) -> None:
        """It holds no process."""


def read(
    sentences: Sequence[str], before: Sequence[str] = ()
) -> list[tuple[Doc, list[Extraction]]]:
    """Each sentence's parse and tuples. `before`, if given, has each one's previous sentence."""
    context = usable_context(sentences, before)
    texts = list(dict.fromkeys([*sentences, *filter(None, context)]))
    docs = dict(zip(texts, parse(texts), strict=True))
    return [
        (docs[text], _tuples(docs[text], mended(words_of(docs[earlier])) if earlier else []))
        for text, earlier in zip(sentences, context, strict=True)
    ]


def _tuples(doc: Doc, earlier: list[Word]) -> list[Extraction]:
    found: list[Extraction] = []
    for word in mended(words_of(doc)):
        if word.dep == "appos":
            found += _apposition(word)
        elif word.tag.startswith(("VB", "MD")) or children(word, *SUBJECTS):
            found += clause_tuples(word, earlier)
    distinct = {extraction[:2]: extraction for extraction in reversed(found)}
    return list(reversed(distinct.values()))


def _apposition(word: Word) -> Iterator[Extraction]:
    """From "Mercury, a metal, flows" comes: Mercury is a metal."""
    head = word.head
    if not (word.tag.startswith("NN") and head.tag.startswith("NN")):
        return
    if word.left_edge.lower in ("not", "never", "no") or not claims.is_stated(word):
        return
    subject = phrases.as_subject(head, Cut(word, alone=True))
    if not phrases.is_place_of(word):
        predicate, objects = "is", tuple(phrases.as_objects(word, Cut()))
    elif head.head.lower in ("in", "near") and not is_time(subject.term):
        predicate, objects = "is in", tuple(phrases.as_objects(word, Cut(alone=True), "in"))
    else:
        return
    # In "Cannes, every May" the time is no other name for the place.
    if subject.text and objects and is_time(subject.term) == is_time(objects[0].term):
        yield Extraction(predicate, (subject, *objects), _APPOSITION)
