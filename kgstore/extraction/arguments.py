"""The role and the term of an argument, decided alike for every extractor."""

import re
import unicodedata
from functools import lru_cache

from kgstore.language import english
from kgstore.values.tuples import Argument

_TERM_CHARACTERS = 200
_ACRONYM_LETTERS = 4
_FIRST_WORD = re.compile(r"\d+\.\d+|[^\W_]+\+*")
_WORD = re.compile(
    r"""(?<![\w-])--?[A-Za-z][\w-]*                     # a flag
    | (?:Ph|[A-Za-z])(?:\.[A-Za-z])+\b                  # U.K
    | \d+(?:\.\d+)+ | [^\W_]+(?:_[^\W_]+)*\+*""",
    re.VERBOSE,
)
_DROPPED = english.DETERMINERS | english.words("some any each every all")
_TIME_WORDS = english.words(
    """time second minute hour day week month year decade century millennium morning afternoon
    evening night noon midnight dawn dusk sunrise sunset daytime spring summer autumn fall winter
    season today yesterday tomorrow era period past future ago january february march april may
    june july august september october november december monday tuesday wednesday thursday friday
    saturday sunday"""
)
_ALWAYS_TIME = english.words("during after before since until till when while whenever once")
_MAYBE_TIME = english.words("in on at by for over within throughout from through around")
_PLACES = english.words(
    """in on at inside outside within near under beneath below above over across along around
    behind beside throughout where"""
)
_NOT_PLACES = english.words(
    """order fact addition general turn case way form term response part particular size length
    color colour shape number amount rate speed temperature process energy mass common"""
)


@lru_cache(maxsize=100_000)
def _lemma(word: str) -> str:
    known = english.lemmas(word)
    if nouns := known.get("NOUN"):
        return next((noun for noun in nouns if word.endswith("ves") and noun[-1] == "f"), nouns[0])
    if known:
        return word if "ADJ" in known else known.get("VERB", (word,))[0]
    if len(word) > 3 and word.isalpha() and re.search(r"[^sui]s$", word):
        return re.sub(r"ies$", "y", word).removesuffix("s")
    return word


@lru_cache(maxsize=20_000)
def term(text: str) -> str:
    """Lemmas in lower case, without determiners: "The Leaves" and "a leaf" are one term.

    An acronym loses its full stops, and keeps its capitals if it would else be a word: "US".
    """
    words = _words(text, _WORD)
    shouted = text.isupper() and any(len(w) > _ACRONYM_LETTERS and english.lemmas(w) for w in words)
    return _joined([_spelling(word.lower() if shouted else word) for word in words], text)


def first_term(text: str) -> str:
    """The term as tuples of version 1 have it, with "u k" for "U.K." and "aid" for "AIDS"."""
    return _joined([_lemma(word.lower()) for word in _words(text, _FIRST_WORD)], text)


def _words(text: str, pattern: re.Pattern[str]) -> list[str]:
    words = pattern.findall(re.sub(r"['’]s\b", "", unicodedata.normalize("NFKC", text)))
    # In "vitamin A" the last word is no article.
    return [word for word in words[:-1] if word.lower() not in _DROPPED] + words[-1:]


def _joined(words: list[str], text: str) -> str:
    return (" ".join(words) or text.lower())[:_TERM_CHARACTERS]


@lru_cache(maxsize=100_000)
def _spelling(word: str) -> str:
    if word.startswith("-"):
        return word  # -v and -V are two flags
    if "." in word and word[0].isalpha():
        word = word.replace(".", "").upper()
    elif re.fullmatch(r"[A-Z]{2,}s", word):
        word = word[:-1]
    lower = word.lower()
    if "_" in word or not word.isupper() or len(word) == 1:
        return lower if "_" in word else _lemma(lower)
    if lower not in english.FUNCTION_WORDS and not english.lemmas(lower):
        return lower  # HTTPS is no plural
    return word if len(word) <= _ACRONYM_LETTERS else _lemma(lower)


def subject(text: str, core: str = "") -> Argument:
    return Argument("SUBJ", text, term(core or text))


def complement(text: str, core: str = "", opener: str = "") -> Argument:
    """`core` is the part that makes the term; `opener` the preposition or conjunction before it."""
    name = term(core or text)
    opener = opener.lower()
    if opener in _ALWAYS_TIME or (opener in _MAYBE_TIME and is_time(name)):
        return Argument("TIME", text, name)
    is_place = opener in _PLACES and _head(name) not in _NOT_PLACES
    return Argument("LOC" if is_place else "OBJ", text, name)


def is_time(name: str) -> bool:
    """`name` is a term."""
    return _head(name) in _TIME_WORDS or bool(re.fullmatch(r"(1\d|20)\d\ds?", _head(name)))


def _head(name: str) -> str:
    return name.partition(" per ")[0].partition(" of ")[0].rpartition(" ")[2]
