"""Mending typos against the corpus's own words, and telling another language from typos."""

import re
import string
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from kgstore.asking.wording import WORD
from kgstore.corpus.index import Index
from kgstore.language import english
from kgstore.language.words import Query, clauses, search_words, stems

_TYPED = re.compile(r"(?<![\w./`'’-])[A-Za-z][a-z]{3,15}(?![\w/`-]|\.\w|['’]t)")
_GLUED = re.compile(r"(?<![\w./`-])([A-Za-z]{2,12}|[QH]\d)(\d{3,4})([A-Za-z]\d)?(?![\w/`-]|\.\w)")
_YEAR = re.compile(r"199\d|20[0-4]\d")
_MOST_TYPOS, _HITS = 6, 20
_SHORT, _SHORT_NAME = 4, 5
_ENDINGS = ("r", "s", "d", "y")  # these make words that the dictionary lacks, and are no slips
# English's commonest words that its neighbours lack.
_ENGLISH = english.words("the what which who why how when where does did with from are you this")


def corrections(question: str, index: Index, is_word: Callable[[str], bool]) -> dict[str, str]:
    """For each word that neither a dictionary nor the corpus has, the corpus's word that is one
    slip away. Of several, the one that goes best with the question's other words."""
    typed = _TYPED.finditer(question)
    words = [w[0] for w in typed if w[0].islower() or not w.start() or len(w[0]) > _SHORT_NAME]
    strange = [w for w in dict.fromkeys(words) if not is_word(w.lower()) and not _is_doer(w)]
    found = _taken_apart(question, index)
    for word in _not_in(index, strange[:_MOST_TYPOS]):
        near = set(_slips(word.lower()))
        others = tuple(w for w in search_words(question) if w != word.lower())[:40]
        meant = min(near & english.FUNCTION_WORDS, default=None) or _likeliest(index, near, others)
        if meant:
            found[word] = meant if word.islower() else meant.title()
    return found


def corrected(question: str, words: Mapping[str, str]) -> str:
    for pattern in (_TYPED, _GLUED):
        question = pattern.sub(lambda found: words.get(found[0], found[0]), question)
    return question


def is_foreign(question: str, index: Index) -> bool:
    """Short texts fool a language detector, so it is asked only when many words are strange."""
    words = WORD.findall(question)
    strange = [w for w in words if not english.is_known(w.lower()) and not w[1:2].isupper()]
    lower = [word for word in strange if not word[0].isupper() or word == words[0]]
    if 3 * len(lower) < len(words) or not lower or _ENGLISH & {word.lower() for word in words}:
        return False
    if all(word.isascii() for word in words) and (len(words) < 3 or len(_not_in(index, lower)) < 2):
        return False
    import py3langid

    return bool(py3langid.classify(question)[0] != "en")


def missing_words(question: str, absent: frozenset[str]) -> list[str]:
    """Those that the documents never have, but for verbs: "get" would tell nobody anything."""
    return [
        word
        for word in dict.fromkeys(re.findall(r"\w[\w.-]+\w", question))
        if not absent.isdisjoint(stems(word)[:1]) and word.lower() not in english.FUNCTION_WORDS
        if not english.can_be_verb(word) and not word.endswith(("ly", "much"))
    ]


def _taken_apart(question: str, index: Index) -> dict[str, str]:
    """ "FY2023" as "FY 2023", and "rfc822" as "rfc 822", if the corpus writes them so. Any other
    code that it lacks stays whole, and is reported as missing."""
    glued, found = {each[0]: each.groups("") for each in _GLUED.finditer(question)}, {}
    for word in _not_in(index, list(glued)):
        name, number, rest = glued[word]
        if not _not_in(index, [number] if _YEAR.fullmatch(number) else [name, number]):
            found[word] = f"{name} {number} {rest}".strip()
    return found


def _is_doer(word: str) -> bool:
    """The dictionary lacks "carer", which is no slip for "career"."""
    return word.endswith("er") and english.is_base_verb(word[:-1])


def _not_in(index: Index, words: Sequence[str]) -> list[str]:
    sought = {word: tuple(search_words(word)) for word in words[: 2 * _MOST_TYPOS]}
    queries = {word: clauses(Query(own, ()), headings=True) for word, own in sought.items() if own}
    hits = index.search(list(queries.values()), 1) if queries else []
    return [word for word, found in zip(queries, hits, strict=True) if not found]


def _likeliest(index: Index, near: set[str], others: tuple[str, ...]) -> str | None:
    queries = [clauses(Query(stem, tuple(sorted(near))), headings=True) for stem in (others, ())]
    for hits in index.search(queries, _HITS):
        votes = Counter[str]()
        for rank, hit in enumerate(hits):
            votes.update(
                dict.fromkeys(near.intersection(search_words(hit.sentence.text)), _HITS - rank)
            )
        if votes:
            return max(sorted(votes), key=lambda word: votes[word])
    return None


def _slips(word: str) -> Iterator[str]:
    """The first letter is seldom wrong, and one letter is all that parts "fips" from "fits"."""
    for at in range(len(word) + 1):
        before, after = word[:at], word[at:]
        if after[1:]:
            yield before + after[1] + after[0] + after[2:]
        if at:
            yield from (before + letter + after for letter in string.ascii_lowercase)
        if at and after and len(word) > _SHORT and after not in _ENDINGS:
            yield from (before + letter + after[1:] for letter in ("", *string.ascii_lowercase))
