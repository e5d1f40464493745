"""What kind of answer a question wants, and the spellings of one answer."""

import re
import unicodedata
from collections.abc import Iterator

from kgstore.language import english
from kgstore.language.dates import dates_in, yearless_in
from kgstore.language.quantities import Figure, figure_of, figures_in

_MONTH = "January|February|March|April|May|June|July|August|September|October|November|December"
_DATE = rf"(?:(?:\d\d?(?:st|nd|rd|th)? )?(?:{_MONTH}) (?:\d\d?(?:st|nd|rd|th)?,? )?)?\b\d{{3,4}}\b"
_SPAN_OF_LIFE = re.compile(rf"(?P<born>{_DATE})[^–—\d()]{{0,50}}[–—-] ?(?P<died>{_DATE})")
_ERA = r"(?:(?:\s?[-–/]\s?\d{1,4})?\s(?P<before>B\.?C)|\s(?:AD|CE)\b)"
_ANY_YEAR = re.compile(rf"(?<![\d,.])\b(?:\d{{1,4}}(?={_ERA})|\d{{3,4}}\b(?![.,]\d{{3}}))")
_COUNT_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
_COUNTS = {word: str(number) for number, word in enumerate(_COUNT_WORDS.split())}
# What makes two figures one amount: "2 to 3 kg", "1 h 30 min", "1/2".
_JOINT = re.compile(r" ?[-–/:×x]? ?| to ")
_WANTS_TIME = re.compile(r"^when\b|\bwhen\?|\b(?:what|which) (?:year|date)\b|\bdate of\b|birthday")
_CALENDAR = re.compile(rf"\b(?:{_MONTH}|[A-Z][a-z]+days?)\b")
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
_WORD = re.compile(r"\d+(?:[,:/]\d+|-\d+-\d+)+|[^\W\d_]+|\d+")
_HYPHENATED = re.compile(r"\b\w+(?:(?:(?<!\d)[-‐‑]|[-‐‑](?!\d))\w+)+")

Date = tuple[int, ...]
"""A year, and its month and day as far as they are known."""


def misfits(question: str, answer: str) -> bool:
    """Whether it is plainly not the kind of thing that is asked for."""
    asked = question.lower()
    if _WANTS_PRICE.search(asked):
        return not _PRICE.search(answer)
    if _WANTS_MEASURE.search(asked) and _YEAR.fullmatch(answer):
        return True
    if _WANTS_TIME.search(asked) and _CALENDAR.search(answer) and "year" not in asked:
        return False
    if _WANTS_TIME.search(asked) or _WANTS_NUMBER.search(asked):
        return not re.search(r"\d", _in_digits(answer.replace("-", " ")))
    if _WANTS_FLAG.search(asked):
        return not answer.startswith("-")
    if _WANTS_NAME.search(asked):
        first, second, *_ = *answer.split(), "", ""
        is_deed = first.islower() and english.can_be_verb(first) and second in english.DETERMINERS
        return is_deed or not any(map(str.isupper, re.sub(_MONTH, "", answer)))
    return False


def defines_flag(question: str, answer: str, item: str) -> bool:
    """Whether a flag is asked for, and the item is the answer's own entry: "-k --keep: …"."""
    flags = re.findall(r"(?<![\w-])-[\w-]+", item.partition(": ")[0]) if item[:1] == "-" else []
    return bool(_WANTS_FLAG.search(question.lower())) and answer.partition(" ")[0] in flags


def whole(question: str, text: str, start: int, end: int) -> tuple[int, int]:
    """A span without half a word, figure or bracket. Of a life's dates, the one asked for."""
    asked = question.lower()
    event = "died" if _DEATH.search(asked) else "born" if _BIRTH.search(asked) else None
    if event and _WANTS_TIME.search(asked):
        for life in _SPAN_OF_LIFE.finditer(text):
            if life.start() < end and start < life.end():
                return life.span(event)
    figures = [] if _YEAR.fullmatch(text[start:end]) and "how" not in asked else _amounts(text)
    patterns = (_PATH, _IDENTIFIER, _WORD, _HYPHENATED)
    for first, last in (*(w.span() for p in patterns for w in p.finditer(text)), *figures):
        if first < end and start < last:
            start, end = min(start, first), max(end, last)
    kept = text[start:end].rstrip(" ,;:([").lstrip(" ,;:)]")
    start = text.index(kept, start)
    end = start + len(kept)
    for first, last in _brackets(text):
        if (start <= first < end) != (start < last <= end):
            start, end = min(start, first), max(end, last)
    return start, end


def _amounts(text: str) -> list[tuple[int, int]]:
    """Where its figures are. Those that make up one amount count as one."""
    places: list[tuple[int, int]] = []
    for figure in figures_in(text):
        joins = places and _JOINT.fullmatch(text, places[-1][1], figure.start)
        is_measured = figure.unit or figure.scale or (places and text[places[-1][1] - 1].isalpha())
        places.append((places.pop()[0] if joins and is_measured else figure.start, figure.end))
    return places


def _brackets(text: str) -> Iterator[tuple[int, int]]:
    opened = []
    for bracket in re.finditer(r"[()\[\]{}]", text):
        if bracket[0] in "([{":
            opened.append(bracket.start())
        elif opened:
            yield opened.pop(), bracket.end()


def form_of(answer: str) -> str:
    if _IDENTIFIER.fullmatch(answer):
        return answer  # -v is not -V
    if figure := figure_of(answer):  # -5 is not 5, nor 1.5 kg 15 kg
        return f"{figure.currency}{figure.size.normalize():f} {figure.unit}".strip()
    plain = unicodedata.normalize("NFKD", answer).casefold().replace(".", "")
    words = re.findall(r"[^\W_]+", "".join(c for c in plain if not unicodedata.combining(c)))
    return " ".join(word for word in words if word not in english.DETERMINERS) or answer


def date_in(answer: str, sentence: str = "") -> Date | None:
    """Its first. The sentence that it was marked in may give more of it: a month, or "BC"."""
    text = sentence if sentence.count(answer) == 1 else answer
    start = text.index(answer)
    found = (
        date for first, last, date in _dates(text) if first < start + len(answer) and start < last
    )
    return next(found, None)


def _dates(text: str) -> list[tuple[int, int, Date]]:
    """With their places, in order. History has years that no document is dated by."""
    exact = [
        d for d in dates_in(text) if re.search(r"[A-Za-z]|\d\D\d\d?\D\d", text[d.start : d.end])
    ]
    found = [(start, end, tuple(map(int, date.split("-")))) for date, start, end in exact]
    for year in _ANY_YEAR.finditer(text):
        if not any(date.start <= year.start() < date.end for date in exact):
            days = [d for d in yearless_in(text[: year.start()]) if year.start() - d.end <= 2]
            within = map(int, days[0].date.split("-")) if days else ()
            number = -int(year[0]) if year["before"] else int(year[0])
            found.append((days[0].start if days else year.start(), year.end(), (number, *within)))
    return sorted(found)


def amount_in(answer: str) -> Figure | None:
    """Its first, unless that is one end of a range or one part of "5 ft 11"."""
    text = _in_digits(answer)
    found = [own] if (own := figure_of(text)) else figures_in(text)
    if not found or (found[1:] and _JOINT.fullmatch(text, found[0].end, found[1].start)):
        return None
    return found[0]


def number_in(answer: str) -> float | None:
    return float(amount.size) if (amount := amount_in(answer)) else None


def _in_digits(text: str) -> str:
    """ "Twenty-one" is left alone."""
    if re.search(r"\d", text):
        return text
    return re.sub(r"[\w-]+", lambda word: _COUNTS.get(word[0].lower(), word[0]), text)
