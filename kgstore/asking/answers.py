"""What kind of answer a question wants, and the spellings of one answer."""

import re
import unicodedata

from kgstore.language import english

_MONTH = "January|February|March|April|May|June|July|August|September|October|November|December"
_MONTHS = _MONTH.split("|")
_DATE = rf"(?:(?:\d\d?(?:st|nd|rd|th)? )?(?:{_MONTH}) (?:\d\d?(?:st|nd|rd|th)?,? )?)?\b\d{{3,4}}\b"
_SPAN_OF_LIFE = re.compile(rf"(?P<born>{_DATE})[^–—\d()]{{0,50}}[–—-] ?(?P<died>{_DATE})")
_NUMBER = re.compile(r"(\d[\d,]*(?:\.\d+)?)(?: ?(thousand|million|billion)\b)?")
_SCALES = {None: 1, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_COUNT_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
_COUNTS = _COUNT_WORDS.split()
_WANTS_TIME = re.compile(r"^when\b|\bwhen\?|\b(?:what|which) (?:year|date)\b|\bdate of\b|birthday")
_WANTS_NUMBER = re.compile(r"\bhow (?:many|much|long|old|far|tall|high|big|large|heavy)\b")
_WANTS_MEASURE = re.compile(r"\bhow (?:far|tall|high|big|large|heavy)\b|\bhow much\b.*\bweigh")
_WANTS_PRICE = re.compile(r"\bhow much\b.*\bcost")
_YEAR = re.compile(r"(?:in )?(?:1[5-9]|20)\d\d")
_PRICE = re.compile(r"\d|dollar|euro|pound|cent|free|nothing")
_WANTS_NAME = re.compile(r"^(?:who|where)\b|\bplace of\b|\b(?:who|whom|where)\?")
_WANTS_FLAG = re.compile(r"\b(?:what|which) (?:[\w-]+ )?(?:flag|switch)\b")
_BIRTH, _DEATH = re.compile(r"\bb(?:orn|irth)"), re.compile(r"\bd(?:ie[ds]?|eath)\b")
_IDENTIFIER = re.compile(r"(?<![\w-])--?[A-Za-z][\w-]*|\w+(?:[_.]\w+)+")
_PATH = re.compile(r"(?<![\w/:])(?:~|\.\.?|\$\w+)?(?:/\.?\w[\w-]*(?:\.\w+)*)+")


def misfits(question: str, answer: str) -> bool:
    """Whether it is plainly not the kind of thing that is asked for."""
    asked = question.lower()
    if _WANTS_PRICE.search(asked):
        return not _PRICE.search(answer)
    if _WANTS_MEASURE.search(asked) and _YEAR.fullmatch(answer):
        return True
    if _WANTS_TIME.search(asked) or _WANTS_NUMBER.search(asked):
        return number_in(answer) is None
    if _WANTS_FLAG.search(asked):
        return not answer.startswith("-")
    if _WANTS_NAME.search(asked):
        return not any(map(str.isupper, re.sub(_MONTH, "", answer)))
    return False


def defines_flag(question: str, answer: str, item: str) -> bool:
    """Whether a flag is asked for, and the item is the answer's own entry: "-k --keep: …"."""
    flags = re.findall(r"(?<![\w-])-[\w-]+", item.partition(": ")[0]) if item[:1] == "-" else []
    return bool(_WANTS_FLAG.search(question.lower())) and answer.partition(" ")[0] in flags


def whole(question: str, text: str, start: int, end: int) -> tuple[int, int]:
    """A span without half a word or flag; and of a life's two dates, the one that is asked for."""
    asked = question.lower()
    event = "died" if _DEATH.search(asked) else "born" if _BIRTH.search(asked) else None
    if event and _WANTS_TIME.search(asked):
        for life in _SPAN_OF_LIFE.finditer(text):
            if life.start() < end and start < life.end():
                return life.span(event)
    for pattern in (_PATH, _IDENTIFIER, re.compile(r"[A-Za-z]+|\d+")):
        for word in pattern.finditer(text):
            if word.start() < end and start < word.end():
                start, end = min(start, word.start()), max(end, word.end())
    kept = text[start:end].rstrip(" ,;:(").lstrip(" ,;:)")
    start = text.index(kept, start)
    return start, start + len(kept)


def form_of(answer: str) -> str:
    if _IDENTIFIER.fullmatch(answer):
        return answer  # -v is not -V
    plain = unicodedata.normalize("NFKD", answer).casefold().replace(".", "")
    words = re.findall(r"[^\W_]+", "".join(c for c in plain if not unicodedata.combining(c)))
    return " ".join(word for word in words if word not in english.DETERMINERS) or answer


def date_in(text: str) -> tuple[int, int, int] | None:
    """With the middle of the year or the month where the text gives none."""
    if not (found := re.search(_DATE, text)):
        return None
    *day, year = map(int, re.findall(r"\d+", found[0]))
    month = next((n for n, name in enumerate(_MONTHS, 1) if name in found[0]), 7)
    return year, month, day[0] if day else 15


def number_in(text: str) -> float | None:
    if found := _NUMBER.search(text):
        return float(found[1].replace(",", "")) * _SCALES[found[2]]
    return next((_COUNTS.index(w) for w in re.findall(r"\w+", text.lower()) if w in _COUNTS), None)
