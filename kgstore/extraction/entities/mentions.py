"""The mentions in one sentence."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from kgstore.extraction.entities.acronyms import definitions, given_alias
from kgstore.extraction.entities.names import POSSIBLE, SINGLE, SURE, Span, names
from kgstore.extraction.entities.terms import identifiers, key_terms
from kgstore.language.forms import form_of, is_acronym, is_ordinary
from kgstore.values.documents import CODE
from kgstore.values.entities import UNREAD, Mention

if TYPE_CHECKING:
    from spacy.tokens import Doc

_LONGEST_NAME = 120
_SITE = re.compile(r"[a-z][\w.-]+\.(?:org|com|net|io|dev|gov|edu)")
_HANDLE = re.compile(r"(?<![\w.@])@[A-Za-z][\w-]{1,38}(?![\w@/(]|\.\w)")


class Text(NamedTuple):
    text: str
    form: str
    doc: "Doc | None" = None
    """Its parse. Without one, it gives no common nouns."""


def mention(
    spelling: str, score: float, defines: str | None = None, *, proper: bool = False
) -> Mention:
    form = form_of(spelling)
    proper = proper or is_acronym(form) or bool(_SITE.fullmatch(spelling))
    return Mention(spelling, form, score, None, defines, UNREAD if proper else None)


def mentions_in(sentence: Text) -> list[Mention]:
    """In the order of the text, and each spelling once."""
    text, form, doc = sentence
    code = list(identifiers(text, code=form == CODE))
    found = [(span.start, mention(text[span.start : span.end], span.score)) for span in code]
    if form != CODE:
        tags = {token.idx: token.tag_ for token in doc or ()}
        links = [Span(*link.span(), 0) for link in re.finditer(r"\S*(?:://|www\.|@)\S*", text)]
        named = list(_outside(names(text, tags), code + links))
        for start, end, score in named:
            alias = given_alias(text, start, end) if score > POSSIBLE else None
            found.append((start, mention(text[start:end], score, alias, proper=True)))
        found += [(h.start(), mention(h[0], SINGLE, proper=True)) for h in _HANDLE.finditer(text)]
        for start, end, score in _outside(key_terms(doc) if doc else (), code + links):
            if not any(name.start <= start and end <= name.end for name in named):
                found.append((start, mention(_as_mid_sentence(text, start, end), score)))
        for acronym, start, end in definitions(text):
            long = _as_mid_sentence(text, start, end)
            found.append((start, mention(long, SURE, acronym, proper=long[0].isupper())))
    found.sort(key=lambda placed: (placed[0], -len(placed[1].text)))
    return distinct(mention for _, mention in found)


def distinct(mentions: Iterable[Mention]) -> list[Mention]:
    best: dict[str, Mention] = {}
    for found in mentions:
        known = best.setdefault(found.text, found)
        if (bool(found.defines), found.score) > (bool(known.defines), known.score):
            best[found.text] = found
    return [found for found in best.values() if 1 < len(found.text) <= _LONGEST_NAME]


def _outside(spans: Iterable[Span], others: Sequence[Span]) -> Iterator[Span]:
    for span in spans:
        if not any(other.start < span.end <= other.end for other in others):
            yield span


def _as_mid_sentence(text: str, start: int, end: int) -> str:
    term = text[start:end]
    first = re.split("[ -]", term)[0]
    return term.lower() if not start and term[1:].islower() and is_ordinary(first) else term
