"""Names, by their capitals: of people, places, bodies and works."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from kgstore.language import english, vocabulary
from kgstore.language.forms import NUMERAL, is_ordinary
from kgstore.values.entities import LOOSE

SURE, SINGLE, LIKELY, POSSIBLE = 1.0, 0.8, 0.6, LOOSE
_SUFFIX = r"-(?:[a-z]+ed|born|held|led|made|built|speaking|language|like|style|specific)\b"
_WORD = re.compile(rf"(?:[A-Z]\.){{2,}}|\w+(?:(?!{_SUFFIX})[-'’&]\w+|\.\d+)*(?:\+\+|#)?|&")
_QUOTED = re.compile(r"[\"“] ?(?=([A-Z0-9][^\"“”]{0,80}?)[,.]? ?[\"”](?!\w))")
_POSSESSIVE = re.compile(r"['’]s?$")
_TITLES = vocabulary.HONORIFICS | vocabulary.OFFICES
_GRAMMAR = english.FUNCTION_WORDS - english.words("a i us it who of and the for")
_GREETINGS = english.words("Thanks Welcome Congratulations Dear Hi Hello Goodbye Ping")
_MOST_WORDS = 14
_MEASURES = english.words(
    """second minute hour day week month year time byte bit meter metre mile pound percent point
    pixel degree core thread million billion kbp mbp gbp kib mib gib"""
)


class Span(NamedTuple):
    start: int
    end: int
    score: float


class _Word(NamedTuple):
    text: str
    start: int
    end: int
    tag: str


_Run = list[_Word]


def names(text: str, tags: Mapping[int, str]) -> Iterator[Span]:
    """`tags` has the Penn tag of the word that starts at each place, if the text was parsed."""
    words = [_Word(m[0], *m.span(), tags.get(m.start(), "")) for m in _WORD.finditer(text)]
    if text.isupper() and sum(is_ordinary(word.text) for word in words) > 3:
        return  # its capitals tell nothing
    for runs in _chains(text, words):
        yield from _readings(text, runs)
    for quoted in _QUOTED.finditer(text):
        title = quoted[1].split()
        capitals = sum(not word[0].islower() or word in vocabulary.LINKS for word in title)
        if 2 * capitals > len(title) and len(quoted[1]) > 1 and not quoted[1].isdigit():
            yield Span(*quoted.span(1), SINGLE)


def _chains(text: str, words: list[_Word]) -> Iterator[list[_Run]]:
    """Runs of capitalised words, chained where only words such as "of the" lie between."""
    chain: list[_Run] = []
    links = 0
    for place, word in enumerate(words):
        before = words[place - 1] if place else None
        joined = before is not None and _adjacent(text, before, word)
        titled = word.text in vocabulary.HONORIFICS and not (before and before.text in _TITLES)
        if chain and (titled or not joined):
            yield chain
            chain = []
        following = words[place + 1 : place + 2]
        after = following[0] if following and _adjacent(text, word, following[0]) else None
        in_run = bool(chain) and not links
        if _is_name_word(text, word, before if joined else None, after, in_run=in_run):
            if in_run and before and not _POSSESSIVE.search(before.text):
                chain[-1].append(word)
            else:
                chain.append([word])
            links = 0
        elif chain and links < 2 and _is_link(word.text):
            links += 1
        elif chain:
            yield chain
            chain = []
    if chain:
        yield chain


def _is_link(word: str) -> bool:
    return word in vocabulary.LINKS or word in vocabulary.PARTICLES or word in ("&", "v", "vs")


def _adjacent(text: str, left: _Word, right: _Word) -> bool:
    gap = text[left.end : right.start]
    if gap in (". ", "."):
        return left.text in vocabulary.ABBREVIATIONS or (
            len(left.text) == 1 and left.text.isupper()
        )
    return gap in (" ", "\xa0", "–") or (gap in ("' ", "’ ") and left.text.endswith("s"))


def _is_name_word(
    text: str, word: _Word, before: _Word | None, after: _Word | None, *, in_run: bool
) -> bool:
    capital_next = after is not None and after.text[0].isupper()
    if _is_coined(word.text):
        return True
    if word.text[0].isdigit():
        if not word.text.replace(".", "").isdigit():
            return capital_next and not word.text.endswith("0s")  # 75th Ranger Regiment
        if after and after.text in vocabulary.CALENDAR:
            return False
        if in_run:  # Apollo 11
            return not re.match(r"[,:–-]\d|%", text[word.end : word.end + 2])
        return capital_next and before is not None and before.text.lower() == "the"
    if not word.text[0].isupper():
        return bool(re.match(r"(?:[a-z]|(?:al|el)-|d['’])[A-Z][a-z]", word.text))  # iPhone
    if word.text in _GREETINGS and not in_run and after and _is_given(after.text) and capital_next:
        return False
    if word.text in vocabulary.CALENDAR and not capital_next:
        return in_run and not (after and after.text.isdigit())
    opens = before is None and text[: word.start].rstrip(" \"“'‘([*•-")[-1:] in ".:;|!?"
    if not opens or (word.text.isupper() and len(word.text) > 1):
        return True
    # The first word of a sentence or a cell has its capital anyway.
    if word.text.lower() in english.FUNCTION_WORDS | {"neither", "either"} or word.tag[:2] in (
        "IN",
        "RB",
        "PR",
        "DT",
    ):
        return False
    if capital_next and _is_deed(word.text, after):
        return False
    parts = _POSSESSIVE.sub("", word.text).split("-")
    if not all(map(is_ordinary, parts)):
        return capital_next or not word.tag.startswith(("VB", "JJ"))
    if after and after.text == "of":
        return word.text in vocabulary.KINDS or word.tag == "NNP"
    if after and after.text.isdigit():
        return word.tag in ("NNP", "JJ")
    if after and capital_next and after.text not in vocabulary.HONORIFICS:
        return not word.tag.startswith("VB") and word.tag != "CD"
    return word.tag == "NNP" and not english.can_be_verb(word.text)


def _is_deed(word: str, after: _Word | None) -> bool:
    """As minutes have it: "Appointed Mira Okafor". "United Airlines" is a name."""
    named = after is not None and _is_given(_POSSESSIVE.sub("", after.text))
    return named and word.endswith("ed") and english.can_be_verb(word)


def _is_given(word: str) -> bool:
    return word in vocabulary.GIVEN_NAMES or not is_ordinary(word)


def _is_coined(word: str) -> bool:
    """As "12tides" and "4Wheel" are, but not "24hours"."""
    found = re.fullmatch(r"\d{1,3}([a-z]{5,}|[A-Z][a-z]{2,})(?:['’]s?)?", word)
    return bool(found and found[1].lower().removesuffix("s") not in _MEASURES)


def _readings(text: str, runs: list[_Run]) -> Iterator[Span]:
    """A chain may be one name (Food and Drug Administration) or several (Oslo and Bergen), so
    each stretch of it is scored by its weakest link and by the links that it cuts."""
    bonds = [_bond(text, left, right) for left, right in pairwise(runs)]
    for first in range(len(runs)):
        for last in range(first, min(first + 4, len(runs))):
            inside = min(bonds[first:last], default=SURE)
            cut = max(bonds[max(0, first - 1) : first] + bonds[last : last + 1], default=0)
            if not inside:
                break
            whole_part = inside >= LIKELY and (not first or runs[first][0].text in vocabulary.KINDS)
            if cut == SURE or (cut >= LIKELY and last > first and not whole_part):
                continue
            words = [word for run in runs[first : last + 1] for word in run]
            if cut < LIKELY:
                yield from _name(text, words, inside if inside < LIKELY else SURE)
            elif len(words) > 1 or not is_ordinary(_POSSESSIVE.sub("", words[0].text)):
                yield from _name(text, words, POSSIBLE)


def _bond(text: str, left: _Run, right: _Run) -> float:
    """How surely two neighbouring runs are parts of one name."""
    link = text[left[-1].end : right[0].start].strip(" .").split()
    ordinary = is_ordinary(left[-1].text), is_ordinary(right[0].text)
    if not link:  # a possessive: "Scribner's Magazine", but "Boeing's Mira Okafor"
        return POSSIBLE if ordinary[1] else 0
    unrelated = _is_given(left[-1].text) and _is_given(_POSSESSIVE.sub("", right[0].text))
    if link == ["&"] and unrelated and left[-1].text != right[0].text:
        return POSSIBLE
    if link[0] in vocabulary.PARTICLES or link in (["&"], ["v"], ["vs"]):
        return SURE if link[-1] not in vocabulary.LINKS else 0
    if link[0] == "of":
        ruler = NUMERAL.fullmatch(left[-1].text)
        return LIKELY if len(left) == 1 or ordinary[0] or ruler else POSSIBLE
    if link == ["the"]:
        return LIKELY if len(left) == 1 and len(right) == 1 else POSSIBLE
    closed = left[-1].text in vocabulary.KINDS
    if link[0] == "for" and closed:
        return LIKELY
    if (closed and len(left) > 1) or unrelated or link[0] == "by":
        return 0
    if len(left) == 1 and all(ordinary) and link in (["and"], ["for"], ["on"]):
        return LIKELY
    return POSSIBLE if len(left) == 1 or len(right) == 1 else 0


def _name(text: str, words: _Run, score: float) -> Iterator[Span]:
    if len(words) > 1 and words[0].text == "The":
        words = words[1:]
    first, last = words[0], words[-1]
    end = last.start + len(_POSSESSIVE.sub("", last.text))
    if len(words) == 1:
        if _stands_alone(text[first.start : end], first.tag):
            ordinary = is_ordinary(text[first.start : end]) and not first.text.isupper()
            yield Span(first.start, end, min(score, POSSIBLE if ordinary else SINGLE))
        return
    if first.text.lower() in vocabulary.DOCUMENT_PARTS and len(words) == 2 and len(last.text) < 6:
        return  # Figure 3
    if any(w.text.isupper() and w.text.lower() in _GRAMMAR for w in words):
        return  # a clause in capitals
    if len(words) <= _MOST_WORDS:
        yield Span(first.start, end, score)
    if any(left.end + 2 < right.start for left, right in pairwise(words)):
        return
    # "British Prime Minister Tony Blair" and "Python 3.12" hold a shorter name.
    titles = [n for n, word in enumerate(words[:-2]) if n and word.text in vocabulary.OFFICES]
    if titles:
        yield Span(words[titles[-1] + 1].start, end, min(score, LIKELY))
    elif last.text[0].isdigit():
        yield from _name(text, words[:-1], POSSIBLE)
    elif first.text.isdigit():
        yield from _name(text, words[1:], POSSIBLE)
    elif len(words) > 2 and [is_ordinary(w.text) for w in words[-3:]] == [True, False, False]:
        yield Span(words[-2].start, end, POSSIBLE)


def _stands_alone(word: str, tag: str) -> bool:
    if _is_coined(word):
        return True
    if len(word) < 2 or word[0].isdigit() or NUMERAL.fullmatch(word) or re.match("I['’]", word):
        return False
    if word in vocabulary.CALENDAR | vocabulary.OFFICES | vocabulary.ABBREVIATIONS:
        return False
    if word in vocabulary.KINDS | vocabulary.COMPANY_ENDINGS | {"Jr", "Sr"}:
        return False
    if word.lower() in english.FUNCTION_WORDS:
        return word in ("US", "WHO", "IT")
    if word.lower().removesuffix("s") in vocabulary.VAGUE_NOUNS:
        return False
    return word.isupper() or not tag.startswith("JJ")  # not "Danish"
