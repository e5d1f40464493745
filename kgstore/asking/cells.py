"""A table's cells: the words that name each, and its figure with the table's unit and scale."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from kgstore.language import english
from kgstore.language.quantities import CURRENCY, SCALES, SHORT_SCALES, UNIT, Figure, figure_of
from kgstore.language.words import stems
from kgstore.values.asking import Hop
from kgstore.values.documents import Layout, Sentence, StoredPassage

_YEAR = re.compile(r"(?<![\d,.$])(?:19|20)\d\d(?![\d%]|[.,]\d)")
_SHORT_YEAR = re.compile(r"\bFY? ?['’]?(?:20)?(\d\d)\b", re.IGNORECASE)
_FOOTNOTE = re.compile(r"\((?:\d|[a-z])\)|\(note \d+\)", re.IGNORECASE)
_SCALE = re.compile(
    rf"(?:\bin |\(|['’]|^|(?:{CURRENCY}) ?)(?P<word>{'|'.join(SCALES)}|000)s?\b"
    rf"|(?:{CURRENCY}) ?(?P<short>{'|'.join(SHORT_SCALES)})\b",
    re.IGNORECASE,
)
_OWN_UNIT = re.compile(rf"(?:\((?:in )?|, | in )(?!s\))({UNIT})\)?$|(%)")
_MONEY = re.compile(rf"{CURRENCY}|(?i:(?:canadian |australian )?dollars|euros)")
_SYMBOLS = {"dollars": "$", "euros": "€", "canadian dollars": "CAD", "australian dollars": "AUD"}
_UNSCALED = re.compile(
    r"\bper\b|\b(?:eps|ratio|rate|price|percent|percentage|days|employees|headcount)$|\bpercent"
)
_COUNTED = re.compile(r"\b(?:shares|number|units)\b")
_IDLE = english.FUNCTION_WORDS - {"before", "after", "without"}

Terms = frozenset[str]


class Cell(NamedTuple):
    hop: Hop
    text: str
    figure: Figure | None
    row: Terms
    column: Terms
    section: Terms
    around: Terms
    """Of its caption and heading, and the name of the first column."""
    year: int | None
    label: str
    layout: Layout


@lru_cache(maxsize=4096)
def terms(text: str) -> Terms:
    words = _SHORT_YEAR.sub(r"20\1", _FOOTNOTE.sub(" ", text)).replace("%", " percent ").split()
    kept = (word for word in words if word.lower().strip("?,") not in _IDLE)
    # A weighted average is stated, never asked to be computed.
    joined = re.sub("(?i:weighted.average)", "weighted", " ".join(kept))
    return frozenset(stems(joined.replace("ercentage", "ercent")))


def years_in(text: str) -> list[int]:
    return list(dict.fromkeys(map(int, _YEAR.findall(_SHORT_YEAR.sub(r"20\1", text)))))


def cells_in(passage: StoredPassage, asked: Terms) -> Iterator[Cell]:
    """Of the rows that have a word of the question in their name or section."""
    for sentence in passage.sentences:
        if not (layout := sentence.layout) or not layout.cells:
            continue
        label, section = layout.cells[0] or "total", terms(layout.section)
        if asked.isdisjoint(terms(label) | section):
            continue
        above = terms(f"{passage.heading} {layout.caption} {layout.unit} {layout.columns[0]}")
        for column, text in zip(layout.columns[1:], layout.cells[1:], strict=True):
            years = years_in(column) or years_in(label) or years_in(layout.section)
            if any(map(str.isalnum, text)):
                yield Cell(
                    Hop(passage, sentence),
                    text,
                    _figure(text, column, layout),
                    *(terms(label), terms(column), section, above),
                    years[0] if len(years) == 1 else None,
                    label,
                    layout,
                )


def with_scale(answer: str, sentence: Sentence) -> str:
    """A row's figure, with the unit and scale that its table gives it."""
    layout = sentence.layout
    if not layout or not layout.cells or not (own := figure_of(answer)):
        return answer
    shown = {
        written(text, figure)
        for column, text in zip(layout.columns[1:], layout.cells[1:], strict=True)
        if (figure := _figure(text, column, layout)) and abs(figure.value) == abs(own.value)
    }
    return shown.pop() if len(shown) == 1 else answer


def written(text: str, figure: Figure | None) -> str:
    """The cell as it stands, and what its table adds."""
    if not figure or not (own := figure_of(text)):
        return text
    return Figure(
        figure.value,
        "" if own.currency else figure.currency,
        "" if own.scale else figure.scale,
        "" if own.unit else figure.unit,
    ).written(text)


def _figure(text: str, column: str, layout: Layout) -> Figure | None:
    figure = figure_of(text)
    if not figure or figure.scale or figure.unit or _YEAR.fullmatch(text):
        return figure
    names = [_FOOTNOTE.sub("", n).strip() for n in (column, layout.cells[0], layout.section)]
    for name in names:
        if scaled := _scaled(figure, name):
            return scaled
        if not figure.currency and (unit := _OWN_UNIT.search(name)):
            return figure._replace(unit=unit[1] or unit[2])
    unit_of_table, _, excepted = layout.unit.lower().partition("except")
    about = " ".join(names).lower()
    exceptions = (terms(part) - terms("data amounts") for part in re.split(",| and ", excepted))
    if (
        any(_UNSCALED.search(name.lower()) for name in names)
        or any(words and words <= terms(about) for words in exceptions)
        or ("shares" in unit_of_table and not _MONEY.search(layout.unit) and figure.currency)
    ):
        return figure
    scaled = _scaled(figure, layout.unit) or figure
    return scaled._replace(currency=figure.currency) if _COUNTED.search(about) else scaled


def _scaled(figure: Figure, name: str) -> Figure | None:
    if not (found := _SCALE.search(name)):
        return None
    word = (found["word"] or found["short"]).lower().replace("000", "thousand")
    money = named[0] if (named := _MONEY.search(name)) else ""
    currency = figure.currency or _SYMBOLS.get(money.lower(), money)
    return figure._replace(currency=currency, scale=SHORT_SCALES.get(word, word))
