"""The key terms of technical prose, and the identifiers of code."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from kgstore.extraction.entities.names import Span
from kgstore.language import english, vocabulary
from kgstore.language.forms import form_of, is_ordinary

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_IDENTIFIER_SCORE, _DEFINED, _COMPOUND, _RARE, _SUBJECT = 0.8, 0.5, 0.4, 0.3, 0.1
_IDENTIFIER = re.compile(
    r"""(?:https?://|www\.)\S+ | \S+@\S+ | (?<![\w/.-])(?P<name>
      --[A-Za-z][\w-]*\w                               # --max-size
    | (?<![^\s(\[`"',|])-[A-Za-z](?![\w-])             # -v
    | (?<![^\s(\[`"'=])(?:~|\.\.?)?(?:/\.?[\w-]+(?:\.\w+)*){2,}   # /etc/hosts
    | [A-Za-z_][\w-]+(?:(?:\.|::)[a-z_][\w-]*)+\w      # setup.py, os.path.join
    | [A-Za-z_][\w-]+\.[ch]\b
    | _*[A-Za-z][A-Za-z0-9]*(?:_+[A-Za-z0-9]+)+_*      # LOG_LEVEL
    | __\w+__
    | [a-z]{2,}(?:[A-Z][a-z0-9]+)+                     # blockSize
    | [A-Za-z]\w{2,}(?=\(\))                           # fork()
    | [a-z]{3,}\d+[a-z]*\b                             # bzip2
    )""",
    re.VERBOSE,
)
_IN_BACKTICKS = re.compile(r"`([A-Za-z][\w.-]{1,40}(?: [a-z][\w-]+)?)`")
_CLASS = re.compile(r"\b(?:[A-Z][a-z0-9]+){2,}\b")
_CLASSIFYING = re.compile(r"[a-z]{3,}(?:al|ic|ar|ary|ory|ous|ile)$")
_NAMING = english.words("called termed named")


def identifiers(text: str, *, code: bool) -> Iterator[Span]:
    for match in _IDENTIFIER.finditer(text):
        if match["name"]:
            yield Span(*match.span("name"), _IDENTIFIER_SCORE)
    for match in (_CLASS if code else _IN_BACKTICKS).finditer(text):
        place = match.lastindex or 0
        if match[place].lower() not in vocabulary.VAGUE_NOUNS | english.FUNCTION_WORDS:
            yield Span(*match.span(place), _DEFINED)


def key_terms(doc: "Doc") -> Iterator[Span]:
    for are_nouns, run in groupby(doc, _is_common_noun):
        if are_nouns:
            yield from _term(list(run))


def _is_common_noun(token: "Token") -> bool:
    word = token.text
    plain = word.replace("-", "").isalpha() and (word.islower() or (not token.i and word.istitle()))
    tagged = token.tag_ in ("NN", "NNS") or (token.tag_ == "NNP" and word.islower())
    return plain and tagged and len(word) > 2 and token.lower_ not in english.FUNCTION_WORDS


def _term(nouns: "list[Token]") -> Iterator[Span]:
    if len(nouns) > 2 and nouns[0].lower_ in vocabulary.VAGUE_ADJECTIVES:
        nouns = nouns[1:]  # the default block size
    first, head = nouns[-4:][0], nouns[-1]
    doc, end = head.doc, head.idx + len(head)
    before = doc[first.i - 1] if first.i else None
    if before is not None and before.text == "-":
        return
    vague = form_of(head.lower_) in vocabulary.VAGUE_NOUNS
    defined = _is_defined(head)
    if len(nouns) > 1:
        if not (vague and first.lower_ in vocabulary.VAGUE_ADJECTIVES):
            yield Span(first.idx, end, _DEFINED if defined else _COMPOUND)
        if before is not None and _classifies(before):
            yield Span(before.idx, end, _RARE)
        if len(nouns) > 2:
            yield Span(nouns[-2].idx, end, _SUBJECT)
    elif before is not None and _classifies(before):
        yield Span(before.idx, end, _DEFINED if defined else _RARE)
    elif before is not None and before.i and before.tag_ == "NNP" and before.dep_ == "compound":
        yield Span(before.idx, end, _COMPOUND)  # the Velm pump
    elif not vague:
        if defined:
            yield Span(head.idx, end, _DEFINED)
        elif not is_ordinary(head.text) and "-" not in head.text:
            yield Span(head.idx, end, _RARE)
        elif head.dep_ in ("nsubj", "nsubjpass"):
            yield Span(head.idx, end, _SUBJECT)


def _classifies(token: "Token") -> bool:
    """As in "hydraulic pump", and unlike "large pump"."""
    if token.tag_ != "JJ" or token.lower_ in vocabulary.VAGUE_ADJECTIVES:
        return False
    return bool(_CLASSIFYING.match(token.text if token.i else token.lower_))


def _is_defined(noun: "Token") -> bool:
    """As in "A cask is a …", "… is called a cask" and "known as a cask"."""
    verb = noun.head
    if noun.dep_ == "nsubj":
        says_what = any(c.dep_ == "attr" and c.tag_.startswith("NN") for c in verb.children)
        general = noun.left_edge.lower_ not in english.DETERMINERS - {"a", "an"}
        return general and (says_what or verb.lower_ in ("means", "refers"))
    known_as = verb.lower_ == "as" and verb.head.lower_ in ("known", "referred")
    return known_as or (noun.dep_ == "oprd" and verb.lower_ in _NAMING)
