"""Which names could be one, by their forms alone, and the keys that find them in a corpus."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from kgstore.language import english, vocabulary
from kgstore.language.forms import is_acronym, is_ordinary

SPELLING, MIDDLE_NAME, SHORT_NAME, LEGAL_FORM = (
    "spelling",
    "middle name",
    "short name",
    "legal form",
)
HEAD, TAIL, INITIALS, LETTERS = BLOCKS = ("head", "tail", "initials", "letters")
_TITLES = {title.lower() for title in vocabulary.HONORIFICS | vocabulary.OFFICES}
_GENERATIONS = english.words("jr sr junior senior ii iii iv")
_ACRONYM_LETTERS, _SLIPPERY_LETTERS = 4, 6


class Key(NamedTuple):
    block: str
    prefix: str


def scoped(word: str, scope: str) -> str:
    """The form of a word such as "we", which has another meaning in each document."""
    return f"{word} @{scope}"


def is_scoped(form: str) -> bool:
    return " @" in form


def lone_word(form: str) -> str | None:
    """Of a name that is one word, with or without a title."""
    *title, word = form.casefold().split()
    return word if word[0].isalnum() and (not title or " ".join(title) in _TITLES) else None


@lru_cache(maxsize=100_000)
def blocks(form: str) -> dict[str, str]:
    """What a name is filed under. Each ends in a full stop, so that a prefix can be exact."""
    words = _words(form)
    if is_scoped(form):
        return {HEAD: f"{words[-1]} ."}
    if is_acronym(form):
        return {HEAD: f"{words[0]} .", LETTERS: _outline(words[0])}
    if len(words) < 2 or (" " in form and lone_word(form)):
        return {HEAD: f"{words[-1]} ."}
    second = next((word for word in words[1:] if word not in vocabulary.LINKS), words[1])
    found = {HEAD: f"{words[0]} {second[0]}.", TAIL: f"{words[-1]} {words[0][0]}."}
    found[INITIALS] = _outline("".join(word[0] for word in words))
    if " " in form and any(map(_may_be_acronym, words)):
        found[LETTERS] = _outline("".join(w if _may_be_acronym(w) else w[0] for w in words))
    return found


def alike(form: str) -> list[Key]:
    """Keys to the names that may be other spellings of it."""
    own = blocks(form)
    return [Key(block, own[block]) for block in (HEAD, TAIL) if TAIL in own]


def shorter(form: str) -> list[Key]:
    """Keys to the names whose meaning may depend on it."""
    own, words = blocks(form), _words(form)
    if TAIL not in own:
        return [Key(HEAD, own[HEAD])]
    return [Key(HEAD, f"{words[0]} ."), Key(HEAD, f"{words[-1]} ."), Key(LETTERS, own[INITIALS])]


def longer(form: str) -> list[Key]:
    """Keys to the names that it may be short for."""
    own = blocks(form)
    keys = [Key(INITIALS, own[LETTERS])] if LETTERS in own else []
    word = lone_word(form) if TAIL not in own else None
    return keys + [Key(block, f"{word} ") for block in (HEAD, TAIL) if word]


def variation(one: str, other: str) -> str | None:
    """How two names of several words differ, if they could be one name."""
    if one == other or (one[:3] != other[:3] and one[-3:] != other[-3:]):
        return None
    if re.findall(r"\d+", one) != re.findall(r"\d+", other):
        return None
    short, long = sorted((one.split(), other.split()), key=lambda words: (len(words), words))
    if _squeezed(short) == _squeezed(long):
        return SPELLING
    if long[: len(short)] == short:
        extra = long[len(short) :]
        if vocabulary.LEGAL_FORMS.issuperset(extra):
            return LEGAL_FORM
        is_surname = len(extra) == 1 and extra[0] not in _GENERATIONS and not is_ordinary(extra[0])
        return MIDDLE_NAME if is_surname else None
    differing = [pair for pair in zip(short, long, strict=False) if pair[0] != pair[1]]
    if len(short) == len(long) and len(differing) == 1 and _is_slip(*differing[0]):
        return SPELLING
    if short[-1] != long[-1] or not _middles_agree(short[1:-1], long[1:-1]):
        return None
    first, full = sorted((short[0], long[0]), key=len)
    if first == full:
        return MIDDLE_NAME
    return SHORT_NAME if 3 <= len(first) <= len(full) - 3 and full.startswith(first) else None


def abbreviates(short: str, long: str) -> bool:
    """Each of its words is the other's word, or the initials of a run of them: "CoC WG"."""

    def spell(letters: str, rest: Sequence[str]) -> Iterator[Sequence[str]]:
        if not letters:
            yield rest
        elif rest:
            if letters[0] == rest[0][0]:
                yield from spell(letters[1:], rest[1:])
            if rest[0] in vocabulary.LINKS:
                yield from spell(letters, rest[1:])

    def match(words: Sequence[str], rest: Sequence[str]) -> bool:
        if not words or not rest:
            return not words and not rest
        if words[0] == rest[0]:
            return match(words[1:], rest[1:])
        spelt = spell(words[0], rest) if len(words[0]) > 1 else ()
        return any(match(words[1:], left) for left in spelt)

    return len(_words(short)) < len(_words(long)) and match(_words(short), _words(long))


def _words(form: str) -> list[str]:
    """Those of a site's name too: bugs.example.org."""
    return re.split(r" |(?<=[a-z])\.(?=[a-z])", form.casefold())


def _outline(letters: str) -> str:
    """Without the letters that "of", "and" and their like may or may not give."""
    return f"{letters[0]}{re.sub('[afiot]', '', letters[1:-1])}{letters[-1]}."


def _may_be_acronym(word: str) -> bool:
    return 1 < len(word) <= _ACRONYM_LETTERS and word.isalpha() and not is_ordinary(word)


def _squeezed(words: Sequence[str]) -> str:
    return "".join("work" if word == "working" else word for word in words)


def _middles_agree(fewer: Sequence[str], more: Sequence[str]) -> bool:
    if any(word in vocabulary.LINKS for word in more if len(word) > 1) or len(more) > 2:
        return False
    pairs = (sorted(pair, key=len) for pair in zip(fewer, more, strict=False))
    return all(a == b or (len(a) == 1 and b.startswith(a)) for a, b in pairs)


def _is_slip(one: str, other: str) -> bool:
    """A doubled letter, or one wrong letter inside a long word. Daniel is not Daniela."""
    if is_ordinary(one) and is_ordinary(other):
        return False
    short, long = sorted((one, other), key=len)
    if re.sub(r"(.)\1", r"\1", short) == re.sub(r"(.)\1", r"\1", long):
        return len(short) > 3
    if len(long) < _SLIPPERY_LETTERS or (short[0], short[-1]) != (long[0], long[-1]):
        return False
    at = next((n for n, (a, b) in enumerate(zip(short, long, strict=False)) if a != b), len(short))
    swapped = long[:at] + long[at : at + 2][::-1] + long[at + 2 :]
    return short in (
        long[:at] + long[at + 1 :],
        swapped,
        long[:at] + short[at : at + 1] + long[at + 1 :],
    )
