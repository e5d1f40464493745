"""Taking footnote marks and line-end hyphens out of a sentence."""

import re
from collections.abc import Iterable

from kgstore.language import english

# Unicode sets these noncharacters aside for a program's own use. They carry what a reader knows
# from the markup through the splitter, one for one, so that offsets stay true.
_MARK_START, _MARK_END, _BROKEN = "\ufdd0", "\ufdd1", "\ufdd2"
_CODE, _HIDDEN_CODE = "[.?!", "\ufdd3\ufdd4\ufdd5\ufdd6"
_HIDE = str.maketrans(_CODE, _HIDDEN_CODE)
_REVEAL = str.maketrans(_HIDDEN_CODE + _BROKEN, _CODE + " ", _MARK_START + _MARK_END)
_UNSEEN = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "")
)
_RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_UNCLEAN = re.compile("[\\[\ufdd0-\ufdd6ﬀ-ﬄ\u00ad\u200b\u2060\ufeff¹²³⁴-⁹†‡]")
_MARK = re.compile(
    rf"{_MARK_START}[^{_MARK_END}]*{_MARK_END}"
    r"|(?:\[(?:[1-9]\d{0,2}(?:(?:, ?|[-–])\d{1,3})*|[a-z]|\^\w+|(?:note|nb) \d+"
    r"|[a-z ]+ needed)\])+"
    r"|[¹²³⁴-⁹†‡][⁰¹²³⁴-⁹†‡]*"
)
_INDEXED = english.words("args argv arr array data items list match parts result row values")
_MEASURES = english.words(
    """diameter distance feet foot inch inches length mass meter meters metre metres mile miles
    radius second side speed time velocity"""
)
_SUM = re.compile("[=×÷+π]")
_HYPHENATED = re.compile(rf"(?<![^\W_])([^\W_]*)([-‐–—\u00ad]){_BROKEN}(?=([^\W_]*))")
_HYPHENATED_PREFIXES = english.words("all cross ex half quasi self well")
_PREFIXES = english.words("anti auto bio counter hyper inter micro out over sub super under")
_SUFFIXES = english.words("able age ally ate ian ion ions ism less let ment ness ship some wise")


def as_mark(text: str) -> str:
    """Text that the markup shows to be a footnote's mark."""
    return f"{_MARK_START}{text}{_MARK_END}"


def as_code(text: str) -> str:
    """Text that the markup shows to be code: no sentence ends in it, and `a[1]` is no mark."""
    return text.translate(_HIDE)


def raised(text: str) -> str:
    """A number set as a power, which must not run into its base: 10³, not 103."""
    return text.translate(_RAISED) if re.fullmatch(r"[-−–+]?\d+", text) else text


def join_lines(lines: Iterable[str]) -> str:
    return "".join(
        line + (_BROKEN if line[-1] in "-‐–—\u00ad" and line[-2:-1].isalnum() else " ")
        for line in lines
    )[:-1]


def is_clean(text: str) -> bool:
    return "[" not in text if text.isascii() else not _UNCLEAN.search(text)


def with_marks_blanked(text: str) -> str:
    if is_clean(text):
        return text
    return _MARK.sub(lambda mark: " " * len(mark[0]) if _is_mark(mark) else mark[0], text)


def wording(text: str) -> str:
    """The text as the file has it."""
    return text.translate(_REVEAL)


def clean(text: str) -> tuple[str, str | None]:
    """The text to store, and the file's wording if that differs."""
    if is_clean(text):
        return text, None
    cleaned = _MARK.sub(lambda mark: _MARK_START if _is_mark(mark) else mark[0], text)
    cleaned = re.sub(f" ?{_MARK_START}", "", cleaned)
    cleaned = _HYPHENATED.sub(_mended, cleaned)
    cleaned = " ".join(wording(cleaned).translate(_UNSEEN).split())
    original = wording(text)
    return cleaned, None if cleaned == original else original


def _is_mark(mark: re.Match[str]) -> bool:
    """Whether it points to a note, and is no index, power, interval or part of the sentence."""
    text, before = mark[0], mark.string[max(0, mark.start() - 40) : mark.start()]
    if text[0] == _MARK_START or text.startswith("[^") or text.endswith("needed]"):
        return True
    if not before.strip() or mark.string[mark.end() : mark.end() + 1].isalnum():
        return False
    word = before.split()[-1].lstrip("(\"'“‘")
    if word[-1:] in tuple('.,;!?"”’'):
        return before[-1] != " " or (text[0] == "[" and text[1].isdigit() and word[-1] == ".")
    if before[-1] == " ":
        single = re.fullmatch(r"(\[\d+([,–]\d+)*\])+", text)
        return bool(single) and word.isalpha() and word.lower() not in english.FUNCTION_WORDS
    if text[0] != "[":
        return (
            len(word) > 3 and word.isalpha() and not (word in _MEASURES or _SUM.search(mark.string))
        )
    if word.endswith((")", "%")):
        return "(" not in word and not text[1].isalpha()
    word = word.rpartition("-")[2]
    named = word.isalpha() and (word[1:].islower() or word.isupper()) and word not in _INDEXED
    return word.isdigit() or (named and len(word) > 1 and not re.match(r"\[[a-z]\]", text))


def _mended(broken: re.Match[str]) -> str:
    left, hyphen, right = broken.groups()
    if hyphen in "–—":
        return left + hyphen
    known, first = english.is_known, left.lower()
    if hyphen == "\u00ad" or known((left + right).lower()):
        return left
    if right in ("and", "or", "to") and not broken.string.startswith(f"{right}-", broken.end()):
        return f"{left}{hyphen} "  # "pre- and post-war"
    real = (
        not (left.isalpha() and right.isalpha() and right.islower())
        or not left[1:].islower()
        or first in _HYPHENATED_PREFIXES
        or broken.string.endswith("--", 0, broken.start())
        or (first == "non" and known(right))
        or (known(first) and known(right) and first not in _PREFIXES and right not in _SUFFIXES)
    )
    return left + hyphen if real else left
