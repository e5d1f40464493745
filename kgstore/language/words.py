"""What is indexed and searched for. Both back ends get these words and never a user's syntax."""

import re
import unicodedata
import zlib
from typing import NamedTuple
from urllib.parse import unquote

import Stemmer

from kgstore.language import english
from kgstore.values.documents import StoredPassage

MAX_SUPPORT_CHARACTERS = 400
_MAX_QUERY_WORDS = 200
_WORD = re.compile(r"\d+\.\d+|[^\W_]{1,60}")
_NEGATION = re.compile(r"\b(not(?! only)|Not(?! only)|NOT|cannot|[Nn]ever|[Ee]xcept)\b|n['’]t\b")
_ODD = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ufffd]|https?://|www\.")
# Stop words that are names: "an AND gate", "vitamin A".
_NAMED_BY_STOP_WORD = re.compile(
    r"\b(?:AND|OR|NOT)(?=[ -](?:gate|operat|function|circuit|logic))|(?<=[a-z] )A\b"
)
_STOP_WORDS = english.words(
    """a an and are as at be but by for if in into is it no not of on or such that the their then
    there these they this to was were will with which what who when where why how do does did has
    have had would its from following best likely"""
)
_SCRIPTS = re.compile(r"['’]s\b|[_^]\{(\w+)\}|(?<=[a-z])[_^](\d)")
_LANGUAGE = re.compile(r"(?<=\b[a-z])(\+\+|#)")
_SIGN_OF_IDENTIFIER = re.compile(r"[_.-](?:(?<=_)|(?<=\.)[A-Za-z]{2}|(?<!\w.)[A-Za-z])")
_CAMEL = re.compile(r"\b(?!Ma?c[A-Z])[A-Za-z]*?(?:[a-z]{2}[A-Z]|[A-Z]{3}[a-z]{2})[A-Za-z]*")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_SUFFIX = re.compile(r"\.[A-Za-z]\w{1,7}$")
_TOKEN = re.compile(r"[\w.-]+")
_IDENTIFIER = re.compile(r"--?[A-Za-z]|[\w.-]*_\w|[A-Za-z][\w-]+\.[A-Za-z]{2}")
# Two more kinds of word share the index with a sentence's own. A prefix keeps each apart.
_EXACT, _ABOVE = "0x", "0h"
_EXACT_WEIGHT, _ABOVE_WEIGHT = 3.0, 0.5
_MAX_WORDS_ABOVE = 12

Clauses = tuple[tuple[tuple[str, float], ...], ...]
"""Words with their weights. A hit has a word of each clause."""


class Query(NamedTuple):
    """A support has a word of each part that has any."""

    stem: tuple[str, ...]
    choice: tuple[str, ...]


def search_words(text: str) -> list[str]:
    """Lower-case words without accents or stop words; CO₂ and CO_{2} become co2."""
    # Each test spares most sentences a pattern, and every sentence of a corpus comes through here.
    if "A" in text or "OR" in text or "NOT" in text:
        text = _NAMED_BY_STOP_WORD.sub(r"named\g<0>", text)
    if not text.isascii():
        decomposed = unicodedata.normalize("NFKD", text)
        text = "".join(c for c in decomposed if not unicodedata.combining(c) and c != "\xad")
    text = text.casefold()
    if "'" in text or "’" in text or "_" in text or "^" in text:
        text = _SCRIPTS.sub(r"\1\2", text)
    if "+" in text or "#" in text:
        text = _LANGUAGE.sub(lambda m: "sharp" if m[0] == "#" else "plusplus", text)
    return [word for word in _WORD.findall(text) if word not in _STOP_WORDS]


def identifiers(text: str) -> list[str]:
    """One word for each flag or identifier, such as --max-size, LOG_LEVEL or os.path."""
    if not _SIGN_OF_IDENTIFIER.search(text):
        return []
    tokens = (token.strip(".").rstrip("-") for token in _TOKEN.findall(text))
    found = (token for token in tokens if token.strip("_") and _IDENTIFIER.match(token))
    # -v is not -V. A number passes every analyzer and stemmer unchanged.
    return [f"{_EXACT}{zlib.crc32((t if len(t) == 2 else t.casefold()).encode())}" for t in found]


def indexed_words(passage: StoredPassage) -> list[list[str]]:
    """What each sentence is found by: its own words, and those of the nearest headings."""
    above = f"{passage.title} {passage.heading}"
    nearest = list(dict.fromkeys(_words(above)))[-_MAX_WORDS_ABOVE:]
    own = [_words(sentence.text) for sentence in passage.sentences]
    return [words + [_ABOVE + word for word in nearest if word not in words] for words in own]


def stems(text: str) -> list[str]:
    """What a whole passage is matched by. A CamelCase word counts whole, and in its parts."""
    parts = [part for word in _CAMEL.findall(text) for part in search_words(spaced(word))]
    # Threads cannot share a stemmer.
    return list(Stemmer.Stemmer("english", 0).stemWords(_words(text) + parts))


def name_stems(source: str) -> list[str]:
    return list(dict.fromkeys(stems(name_in_words(source))))


def name_in_words(source: str) -> str:
    """ "docs/040_back-up.rst" as "docs 040 back up"."""
    return " ".join(re.sub(r"[_/\\-]|\.(?!\d)", " ", _SUFFIX.sub("", unquote(source))).split())


def spaced(text: str) -> str:
    """ "KubeAPIDown" as "Kube API Down". "McKay" and "iOS" stay whole."""
    return _CAMEL.sub(lambda word: _HUMP.sub(" ", word[0]), text)


def query_for(stem: str, choice: str) -> Query:
    stem_words = dict.fromkeys(_words(stem)[-_MAX_QUERY_WORDS:])
    choice_words = dict.fromkeys(search_words(choice)[:_MAX_QUERY_WORDS])
    own = [word for word in choice_words if word not in stem_words] or list(choice_words)
    exact = dict.fromkeys(identifiers(choice)[:_MAX_QUERY_WORDS])
    own += [word for word in exact if word not in stem_words or not own]
    return Query(tuple(word for word in stem_words if word not in own), tuple(own))


def clauses(query: Query, *, headings: bool) -> Clauses:
    """A heading may stand in for the stem, but the choice must be in the sentence itself."""
    stem, choice = (
        tuple((word, _EXACT_WEIGHT if word.startswith(_EXACT) else 1.0) for word in words)
        for words in query
    )
    if headings:
        stem += tuple((_ABOVE + word, weight * _ABOVE_WEIGHT) for word, weight in stem)
    return tuple(clause for clause in (stem, choice) if clause)


def _words(text: str) -> list[str]:
    return search_words(text) + identifiers(text)


def can_support(sentence: str) -> bool:
    """The paper's filters: no negation, no odd characters, not too long."""
    if len(sentence) > MAX_SUPPORT_CHARACTERS or _ODD.search(sentence):
        return False
    if 3 * sum(map(str.isalpha, sentence)) < len(sentence):
        return False
    return not _NEGATION.search(_NAMED_BY_STOP_WORD.sub("", sentence))
