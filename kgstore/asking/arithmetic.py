"""What a question may ask of several cells, and the result with its working."""

import re
from collections.abc import Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal

from kgstore.asking.cells import Cell, Terms, terms, written
from kgstore.language.quantities import Figure

CELL, EACH, CHANGE, GROWTH, AVERAGE = "cell", "each", "change", "growth", "average"
SUM, RATIO, SHARE, MOST, LEAST = "sum", "ratio", "share", "most", "least"
_FALL = terms("decrease decline fall fell drop reduction")
_RISE = terms("increase grow grew growth rise rose")
_CHANGE = _FALL | _RISE | terms("change difference variance movement")
PERCENT = terms("percent proportion")
CUES: Mapping[str, tuple[Terms, ...]] = {
    CELL: (),
    EACH: (),
    CHANGE: (_CHANGE,),
    GROWTH: (_CHANGE, terms("percent rate")),
    AVERAGE: (terms("average"),),
    SUM: (terms("sum total combined together altogether"),),
    RATIO: (terms("ratio"),),
    SHARE: (PERCENT,),
    MOST: (terms("larger largest higher highest greater greatest bigger biggest"),),
    LEAST: (terms("smaller smallest lower lowest less least"),),
}
"""An operation is asked for by a word of each of its sets."""
OPERATORS = _CHANGE.union(
    terms("average sum ratio combined together than exceed"), *CUES[MOST], *CUES[LEAST]
)
"""A reading that leaves one of these unexplained answers another question."""


def computed(operation: str, cells: Sequence[Cell], question: str) -> tuple[str, str] | None:
    """The answer and its working. None if the cells' units differ, or it would mean nothing."""
    if operation in (CELL, EACH):
        return " and ".join(written(cell.text, cell.figure) for cell in cells), ""
    given = [cell.figure for cell in cells if cell.figure]
    currencies = {figure.currency for figure in given} - {""}
    if len({(figure.scale, figure.unit) for figure in given}) > 1 or len(currencies) > 1:
        return None
    like, values = given[0]._replace(currency="".join(currencies)), [f.value for f in given]
    if operation in (MOST, LEAST):
        ranked = sorted(values, reverse=operation == MOST)
        working = (" > " if operation == MOST else " < ").join(map(_shown, ranked))
        year = cells[values.index(ranked[0])].year
        return (str(year), working) if ranked[0] != ranked[1] else None
    directions = [words for words in (_RISE, _FALL) if words & terms(question)]
    if operation == CHANGE and len(directions) == 1 and max(values) < 0:
        return None  # a cost in brackets "rises" as its figure falls
    if _is_reversed(operation, values, question):
        values.reverse()
    if not (worked := _worked(operation, values)):
        return None
    if operation in (GROWTH, SHARE, RATIO):
        like = Figure(worked[0], unit="" if operation == RATIO else "%")
    is_exact = operation in (CHANGE, SUM)
    number = f"{worked[0].normalize() + 0:,f}" if is_exact else _rounded(worked[0])
    result = number.replace("-", "−") + "%" * (like.unit == "%")
    return like.written(number), f"{worked[1]} = {result}"


def _is_reversed(operation: str, values: Sequence[Decimal], question: str) -> bool:
    """A difference has no sign, nor has a fall that is called one; a part is the smaller."""
    asked = terms(question)
    if operation == CHANGE:
        is_unsigned = asked & _CHANGE <= _FALL or asked & _CHANGE == terms("difference")
        return is_unsigned and values[0] < values[1]
    is_ordered = re.search(r"\bas (?:a )?(?:percent|proportion|%)", question)
    return operation == SHARE and not is_ordered and values[0] > values[1]


def _worked(operation: str, values: Sequence[Decimal]) -> tuple[Decimal, str] | None:
    (a, b, *_), (first, second, *_) = values, map(_shown, values)
    total, added = sum(values, Decimal()), " + ".join(map(_shown, values))
    if operation == CHANGE:
        return a - b, f"{first} − {second}"
    if operation == SUM:
        return total, added
    if operation == AVERAGE:
        return total / len(values), f"({added}) / {len(values)}"
    if not b or a * b < 0:
        return None
    if operation == GROWTH:
        return 100 * (a - b) / b, f"({first} − {second}) / {second}"
    return (100 if operation == SHARE else 1) * a / b, f"{first} / {second}"


def _shown(value: Decimal) -> str:
    return f"(−{-value:,})" if value < 0 else f"{value:,}"


def _rounded(value: Decimal) -> str:
    """To two places, or to two digits if it is small."""
    places = 2 if abs(value) >= Decimal("0.1") else 1 - value.adjusted()
    rounded = value.scaleb(places).to_integral_value(ROUND_HALF_UP).scaleb(-places)
    return f"{rounded.normalize() + 0:,f}"
