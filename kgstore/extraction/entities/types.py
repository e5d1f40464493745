"""Which of a passage's names the recogniser reads, and what becomes of its word."""

import re
from collections.abc import Iterator, Mapping, Sequence

from kgstore.extraction.entities.finder import Found
from kgstore.extraction.entities.mentions import Text
from kgstore.extraction.entities.names import POSSIBLE
from kgstore.extraction.entities.namesakes import role_of
from kgstore.language import english, vocabulary
from kgstore.language.forms import is_ordinary, is_personal, without_title
from kgstore.values.entities import ORGANISATION, OTHER, PERSON, PRODUCT, UNREAD, Mention

_BODIES = vocabulary.KINDS - english.words("Act Award Awards Building Prize Series Server War")
_NO_NAME = english.FUNCTION_WORDS - {"the", "a", "us"} | {"such", "insert"}


def to_type(texts: Sequence[Text], found: Found) -> Iterator[tuple[str, str]]:
    """Each name with its sentence."""
    for text, mentions in zip(texts, found.mentions, strict=True):
        yield from ((m.text, text.text) for m in mentions if _is_whole(m, mentions, text.text))


def with_types(texts: Sequence[Text], found: Found, types: Mapping[tuple[str, str], str]) -> Found:
    def typed(mention: Mention, others: Sequence[Mention], text: str) -> Mention:
        if not _is_whole(mention, others, text):
            return mention
        kind = types[mention.text, text]
        if not _may_be(kind, mention.text):
            return mention._replace(type=OTHER)
        if kind != PERSON or " " not in mention.form:
            return mention._replace(type=kind)
        bodies = (other.text for other in others if types.get((other.text, text)) == ORGANISATION)
        return mention._replace(type=kind, role=role_of(mention.text, text, bodies))

    pairs = zip(texts, found.mentions, strict=True)
    return found._replace(mentions=[[typed(m, own, text.text) for m in own] for text, own in pairs])


def _is_whole(mention: Mention, others: Sequence[Mention], text: str) -> bool:
    """A loose run of capitalised words tells nothing, and nor does a part of a longer name."""
    if mention.type != UNREAD or mention.score > POSSIBLE:
        return mention.type == UNREAD
    longer = (other for other in others if other is not mention and mention.text in other.text)
    if " " in mention.text or any(other.type is not None for other in longer):
        return False
    return mention.text in vocabulary.GIVEN_NAMES or not text.startswith(mention.text)


def _may_be(kind: str, name: str) -> bool:
    """Only products are numbered or go by a site's name. A name that is all ordinary words says
    what kind of body it is: "Harbour Authority", but not "Evaluation Materials"."""
    if kind in (PRODUCT, OTHER):
        return True
    words = name.split()
    if re.search(r"[ -]\d[\d.]*(?: |$)|^[a-z]+\.[a-z]", name) or words[0].lower() in _NO_NAME:
        return False
    if kind == PERSON:
        return _may_be_person(name)
    if words[-1] in vocabulary.OFFICES or re.search(r"['’]\w\w|^\w+-[a-z]+\b|^Non\b", name):
        return False
    if kind == ORGANISATION and len(words) > 1 and all(map(is_ordinary, words)):
        heads = {re.split(" (?:of|for|on) ", name)[0].split()[-1].title(), words[-1].title()}
        return bool(heads & _BODIES) or words[-1].lower() in vocabulary.LEGAL_FORMS
    return name.lower() not in vocabulary.LEGAL_FORMS


def _may_be_person(name: str) -> bool:
    words = without_title(name.replace(".", " ").split())
    if words[0] in vocabulary.HONORIFICS | vocabulary.OFFICES:
        return not set(words) <= vocabulary.OFFICES
    if len(words) == 1:
        return name in vocabulary.GIVEN_NAMES or not is_ordinary(name)
    has_acronym = any(len(word) > 2 and word.isupper() for word in words[1:]) and len(words[-1]) < 5
    return (
        not has_acronym
        and (is_personal(words) or not any(map(is_ordinary, words[1:])))
        and all(word[0].isalpha() and word not in vocabulary.LINKS for word in words)
    )
