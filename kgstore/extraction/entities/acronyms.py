"""Where a sentence gives a name a shorter one: an acronym, a handle or a defined term."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kgstore.language import vocabulary
from kgstore.language.forms import form_of, is_acronym, is_ordinary, is_personal

_SHORT = r"(?P<short>(?:[A-Z]\.){2,5}|[A-Z][A-Z&]{1,4}s?\b|[A-Z]{1,2}[oi][A-Z]{1,2}\b)"
_LEAD_IN = r"(?:(?:the|or|also|commonly|hereafter|abbreviated|known|as|to) )*[\"“]? ?"
_AFTER_NAME = re.compile(rf"(?: ?\( ?|,? (?=or |abbreviated )){_LEAD_IN}{_SHORT}[\"”]? ?[),;]")
_BEFORE_NAME = re.compile(rf"\b{_SHORT}(?: ?\( ?|: | (?:stands|is short) for )(?:the )?")
_WORD = re.compile(r"[^\W_]+(?:['’]s)?")
_PHRASE = re.compile(r"[\w ,&'’/-]*")
_HANDLE_AFTER = re.compile(r" ?[(\[<–—-]? ?(@[A-Za-z][\w-]+)")
_HANDLE_BEFORE = re.compile(r"(?<![\w.])(@[A-Za-z][\w-]+) ?\($")
_DEFINED_AS = re.compile(
    rf"[^()]{{0,160}}\( ?{_LEAD_IN}(?<=[\"“])([A-Z][\w&' -]{{1,40}})[,.]?[\"”]"
)
_REACH = 120
_COMPOUND_LETTERS = 7


class Definition(NamedTuple):
    acronym: str
    """Its form."""
    start: int
    end: int
    """The place of what it stands for."""


def definitions(text: str) -> Iterator[Definition]:
    for match in _AFTER_NAME.finditer(text):
        if is_acronym(acronym := form_of(match["short"])):
            end = len(text[: match.start()].rstrip('"”'))
            for word in reversed(list(_WORD.finditer(text, max(0, end - _REACH), end))):
                if _abbreviates(acronym, text[word.start() : end]):
                    yield Definition(acronym, word.start(), end)
                    break
    for match in _BEFORE_NAME.finditer(text):
        if is_acronym(acronym := form_of(match["short"])):
            start = match.end()
            for word in _WORD.finditer(text, start, start + _REACH):
                ends_phrase = "stands" in match[0] or not text[word.end() :][:2].strip().isalpha()
                if ends_phrase and _abbreviates(acronym, text[start : word.end()], strict=True):
                    yield Definition(acronym, start, word.end())
                    break


def _abbreviates(acronym: str, name: str, *, strict: bool = False) -> bool:
    """Each word but "of" and its like gives its initial. Unless `strict`, a long word may
    give a second letter too, as in deoxyribonucleic acid."""
    words = _WORD.findall(name.lower())
    if not _PHRASE.fullmatch(name) or acronym in name or len(name) < 2 * len(acronym) + 2:
        return False
    if not words or {words[0], words[-1]} & vocabulary.LINKS:
        return False

    def spell(letters: str, rest: list[str]) -> bool:
        if not rest:
            return not letters
        word, *later = rest
        if word in vocabulary.LINKS | vocabulary.PARTICLES and spell(letters, later):
            return True
        if letters[:1] != word[0]:
            return False
        compound = not strict and len(word) >= _COMPOUND_LETTERS
        inner = compound and len(letters) > 1 and letters[1] in word[1:]
        return spell(letters[1:], later) or (inner and spell(letters[2:], later))

    initials_only = len(acronym) == 2 or acronym.lower() == "".join(word[0] for word in words)
    if initials_only and len(words) == 1:
        return False
    return spell(acronym.lower(), words)


def given_alias(text: str, start: int, end: int) -> str | None:
    """The form of a handle beside the name, or of the part of it that a contract goes on to use."""
    name = text[start:end]
    handle = _HANDLE_AFTER.match(text, end) or _HANDLE_BEFORE.search(
        text, max(0, start - 50), start
    )
    if handle and is_personal(name.replace(".", " ").split()):
        # "Ana Ruiz @bob" may also address Bob.
        letters = form_of(handle[1][1:].lower())
        own = any(word[:3] in letters for word in form_of(name).split() if len(word) > 1)
        if (
            own
            or re.search(r"[(\[<]", handle[0])
            or re.fullmatch(r" ?(?:\(.*)?\.?", text[handle.end() :])
        ):
            return form_of(handle[1])
    if (term := _DEFINED_AS.match(text, end)) and not is_ordinary(short := term[1].strip()):
        is_start = name.casefold().startswith(f"{short.casefold()} ")
        return form_of(short) if is_start else None
    return None
