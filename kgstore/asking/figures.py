"""The cells that a question names, and the arithmetic that it asks of them.

Rules list what could be meant. Learnt weights share the belief among those, and "none of them".
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal
from itertools import combinations
from math import exp, log
from typing import NamedTuple

from kgstore.asking.cells import Cell, Terms, cells_in, terms, with_scale, written, years_in
from kgstore.language.quantities import Figure
from kgstore.language.words import stems
from kgstore.values.asking import FIGURE, NUMBER, SPAN, AnswerPath
from kgstore.values.documents import StoredPassage

__all__ = ["figures", "wants_arithmetic", "with_scale"]

CELL, EACH, CHANGE, GROWTH, AVERAGE = "cell", "each", "change", "growth", "average"
SUM, RATIO, SHARE, MOST, LEAST = "sum", "ratio", "share", "most", "least"
_FALL = terms("decrease decline fall fell drop reduction")
_RISE = terms("increase grow grew growth rise rose")
_CHANGE = _FALL | _RISE | terms("change difference variance movement")
_PERCENT = terms("percent proportion")
# An operation is asked for by a word of each of its sets.
_CUES: Mapping[str, tuple[Terms, ...]] = {
    CELL: (),
    EACH: (),
    CHANGE: (_CHANGE,),
    GROWTH: (_CHANGE, terms("percent rate")),
    AVERAGE: (terms("average"),),
    SUM: (terms("sum total combined together altogether"),),
    RATIO: (terms("ratio"),),
    SHARE: (_PERCENT,),
    MOST: (terms("larger largest higher highest greater greatest bigger biggest"),),
    LEAST: (terms("smaller smallest lower lowest less least"),),
}
_OPERATORS = _CHANGE | terms("average sum ratio combined") | _CUES[MOST][0] | _CUES[LEAST][0]
_PERIOD = terms(
    """year fiscal financial period end as at weeks january february march april may june july
    august september october november december jan feb mar apr jun jul aug sep sept oct nov dec"""
)
_FILLER = terms("much amount value between respective compared company's versus vs")
_WHICH_YEAR = re.compile(r"\b(?:which|what) (?:fiscal |financial )?(?:year|period)\b")
_NO_FIGURE = re.compile(
    r"\b(?:why|which|who|where|when|how (?!much|many|long|high|big|large|heavy|did|has)"
    r"|how many (?:years|quarters|periods)|reasons?|caused?|led to|drove|mean|consists? of)\b"
)
_ARITHMETIC = re.compile(
    r"\b(?:(?:difference|change|increase|decrease|growth)\b.*\b(?:between|from .* to|\d{4} from)"
    r"|percent(?:age)? (?:change|increase|decrease|growth)|(?:sum|ratio) of .* (?:and|to)"
    r"|as a (?:percent(?:age)?|proportion) of|(?:average|total)\b.*\d{4} (?:and|to) \d{4})\b"
)
_MOST_UNCOVERED, _LEAST_MARGIN, _PAIRED = 0.5, 0.0, 8

# Fitted by experiments/figures.py.
WEIGHTS: Mapping[str, float] = {
    "all covered": 1.11,
    "average": 0.07,
    "bias": 0.61,
    "cell": -0.88,
    "change": -0.49,
    "column unnamed": -1.16,
    "cue in name": -1.31,
    "difference": -1.58,
    "each": -0.64,
    "growth": -0.54,
    "growth of percents": -1.6,
    "implied": -1.81,
    "implied cell": -1.93,
    "least": 3.3,
    "most": 1.76,
    "named elsewhere": -0.79,
    "negative": -1.22,
    "paired": -0.87,
    "paired change": -0.42,
    "percent left": -2.99,
    "percent unasked": -1.29,
    "ratio": -0.36,
    "row phrase": 1.26,
    "row unnamed": -1.7,
    "row whole": 1.0,
    "row words": 0.14,
    "section unnamed": 0.02,
    "share": -1.46,
    "sum": -0.14,
    "total left": -0.75,
    "two things": -0.93,
    "uncovered": -2.78,
    "unknown": -0.32,
}


class Candidate(NamedTuple):
    reading: AnswerPath
    features: Mapping[str, float]


class _Plan(NamedTuple):
    operation: str
    cells: Sequence[Cell]
    implied: bool = False
    """Whether the question leaves its years unsaid."""


def wants_arithmetic(question: str) -> bool:
    """Whether its answer is likely to be computed, and so to stand nowhere in the text."""
    asked = question.lower()
    figured = re.search(r"\d{4}|\b(?:sum|ratio|percent|percentage|proportion|much)\b", asked)
    return bool(figured and _ARITHMETIC.search(asked)) and not _NO_FIGURE.search(asked)


def figures(question: str, passages: Sequence[StoredPassage]) -> Iterator[AnswerPath]:
    """The one likeliest reading, unless it is doubtful."""
    best = likeliest(candidates(question, passages), WEIGHTS)
    if best and best.scores["margin"] >= _LEAST_MARGIN:
        yield best


def likeliest(found: Sequence[Candidate], weights: Mapping[str, float]) -> AnswerPath | None:
    odds: dict[str, float] = defaultdict(float)
    scored = [(sum(weights.get(n, 0.0) * x for n, x in c.features.items()), c) for c in found]
    for score, candidate in scored:
        odds[candidate.reading.answer] += exp(score)
    if not odds:
        return None
    best = max(scored, key=lambda pair: (odds[pair[1].reading.answer], pair[0]))[1].reading
    margin = log(odds.pop(best.answer)) - log(1 + sum(odds.values()))
    return best._replace(scores={**best.scores, "margin": margin})


def candidates(question: str, passages: Sequence[StoredPassage]) -> list[Candidate]:
    asked, lower = terms(question), question.lower()
    cells = [cell for passage in passages for cell in cells_in(passage, asked)]
    if not cells:
        return []
    named = asked & frozenset().union(*(c.row | c.column | c.section for c in cells))
    known = frozenset().union(*(terms(passage.text) for passage in passages))
    found = []
    for plan in _plans(question, cells):
        operation, used = plan.operation, plan.cells
        if (operation in (MOST, LEAST)) != bool(_WHICH_YEAR.search(lower)) or (
            operation not in (MOST, LEAST) and used[0].figure and _NO_FIGURE.search(lower)
        ):
            continue
        features = _features(question, plan, named, known)
        if features and (result := _computed(plan, asked)):
            hops = tuple({cell.hop.sentence.key: cell.hop for cell in used}.values())
            outcome = NUMBER if used[0].figure and operation not in (MOST, LEAST) else SPAN
            scores = {"uncovered": features["uncovered"]}
            reading = AnswerPath(result[0], FIGURE, hops, scores, {}, "", outcome, (), result[1])
            found.append(Candidate(reading, features))
    return found


def _plans(question: str, cells: Sequence[Cell]) -> Iterator[_Plan]:
    asked, years = terms(question), years_in(question)
    wanted = [name for name, cues in _CUES.items() if all(cue & asked for cue in cues)]
    timely = [cell for cell in cells if not years or cell.year in (None, *years)]
    yield from (_Plan(CELL, [cell], bool(cell.year and not years)) for cell in timely)

    series: dict[object, list[Cell]] = defaultdict(list)
    for cell in cells:
        if cell.year and cell.figure:
            across = cell.hop.sentence.key if str(cell.year) in cell.column else None
            place = cell.hop.sentence.layout and cell.hop.sentence.layout.block
            series[place, across, *map(_timeless, (cell.row, cell.column, cell.section))] += [cell]
    for own in series.values():
        by_year = {cell.year or 0: cell for cell in own}
        for operation in wanted if len(by_year) == len(own) else ():
            said = [y for y in years if not all(str(y) in cell.row for cell in own)]
            taken = _years_for(operation, said, sorted(by_year), question)
            if len(taken) > 1 and by_year.keys() >= set(taken):
                yield _Plan(operation, [by_year[year] for year in taken], len(said) < 2)

    order = {stem: place for place, stem in reversed(list(enumerate(stems(question))))}
    best = sorted(timely, key=lambda c: len(c.row - asked) / 2 - len((c.row | c.column) & asked))
    for pair in combinations([cell for cell in best if cell.figure][:_PAIRED], 2):
        one, other = (cell.row | cell.column | cell.section for cell in pair)
        places = [[order[t] for t in own if t in order] for own in (one - other, other - one)]
        in_line = pair[0].hop == pair[1].hop or pair[0].column == pair[1].column
        if in_line and all(places) and pair[0].year == pair[1].year:
            ordered = pair if min(places[0]) < min(places[1]) else pair[::-1]
            for operation in {EACH, CHANGE, AVERAGE, SUM, RATIO, SHARE}.intersection(wanted):
                yield _Plan(operation, ordered, bool(pair[0].year and not years))


def _years_for(operation: str, said: list[int], held: list[int], question: str) -> list[int]:
    if operation in (CHANGE, GROWTH):
        years = [said[0] - 1, *said] if len(said) == 1 else said or held
        return sorted(years, reverse=True) if len(years) == 2 else []
    if operation in (EACH, RATIO):
        return said if operation == EACH or len(said) == 2 else []
    if operation in (CELL, SHARE):
        return []
    if len(said) == 2 and re.search(r"\d ?(?:to|through|[-–]) ?\D{0,12}\d|between", question):
        return list(range(min(said), max(said) + 1))
    return said or held


def _timeless(words: Terms) -> Terms:
    """Without the words of a date."""
    dated = bool(words & _PERIOD)
    return frozenset(w for w in words - _PERIOD if not (w.isdigit() and (dated or len(w) == 4)))


def _features(question: str, plan: _Plan, named: Terms, known: Terms) -> dict[str, float] | None:
    """None if it is out of the question. `named` are the question's words that any cell has."""
    operation, cells, implied = plan
    asked, first = terms(question), cells[0]
    own = frozenset().union(*(cell.row | cell.column | cell.section for cell in cells))
    cues = frozenset().union(*_CUES[operation])
    years = {str(year) for year in years_in(question)}
    content = (_timeless(asked) | years) - _FILLER
    left = content - own - cues - first.around
    uncovered = len(left) / (len(content) or 1)

    def unnamed(words: Terms) -> float:
        words = _timeless(words) or (words & known if not words & years else frozenset())
        return len(words - asked) / (len(words) or 1)

    row = max(unnamed(cell.row) for cell in cells)
    column = max(len(_timeless(c.column) - asked) / (len(_timeless(c.column)) or 1) for c in cells)
    if uncovered > _MOST_UNCOVERED or left & _OPERATORS or (left & years and first.year):
        return None
    if (row == 1 and not first.section & asked) or (not first.figure and (row or column or left)):
        return None
    if not first.column & asked and not first.year and len(_row_of(first)) > 2:
        return None
    values = [cell.figure.value for cell in cells if cell.figure]
    percents = bool(first.figure and first.figure.unit == "%")
    phrase = " ".join(stems(question))
    paired = len(cells) > 1 and first.year == cells[1].year
    return {
        "bias": 1.0,
        operation: 1.0,
        "uncovered": uncovered,
        "all covered": not left,
        "named elsewhere": len(left & named),
        "unknown": len(left - known),
        "percent left": bool(left & _PERCENT) and not percents,
        "percent unasked": percents and not asked & _PERCENT and "percent" in first.column,
        "total left": "total" in left,
        "row unnamed": row,
        "row whole": not row,
        "row phrase": all(" ".join(stems(cell.label)) in phrase for cell in cells),
        "row words": log(1 + len(first.row & asked)),
        "column unnamed": column,
        "section unnamed": bool(first.section) and not first.section & asked,
        "cue in name": any(cue & asked <= own for cue in _CUES[operation]),
        "implied": implied,
        "implied cell": implied and operation == CELL,
        "paired": paired,
        "paired change": paired and operation == CHANGE,
        "negative": operation not in (CELL, EACH) and min(values) < 0,
        "growth of percents": operation == GROWTH and percents,
        "two things": not paired and " and " in re.sub(r"\d,? and ", "", question) and bool(left),
        "difference": operation == CHANGE and "differ" in asked and values[0] < values[1],
    }


def _row_of(cell: Cell) -> tuple[str, ...]:
    return cell.hop.sentence.layout.cells if cell.hop.sentence.layout else ()


def _computed(plan: _Plan, asked: Terms) -> tuple[str, str] | None:
    """The answer and its working."""
    operation, cells, _ = plan
    if operation in (CELL, EACH):
        return " and ".join(written(cell.text, cell.figure) for cell in cells), ""
    given = [cell.figure for cell in cells if cell.figure]
    currencies = {figure.currency for figure in given} - {""}
    if len({(figure.scale, figure.unit) for figure in given}) > 1 or len(currencies) > 1:
        return None
    like = given[0]._replace(currency="".join(currencies))
    values = [figure.value for figure in given]
    shown = [f"(−{-value:,})" if value < 0 else f"{value:,}" for value in values]
    (a, b, *_), (first, second, *_) = values, shown
    if operation in (MOST, LEAST):
        best = max(values) if operation == MOST else min(values)
        ranked = " > ".join(text for _, text in sorted(zip(values, shown, strict=True))[::-1])
        return (str(cells[values.index(best)].year), ranked) if values.count(best) == 1 else None
    if operation == CHANGE:
        result, working = a - b, f"{first} − {second}"
    elif operation == SUM:
        result, working = sum(values, Decimal()), " + ".join(shown)
    elif operation == AVERAGE:
        result = sum(values, Decimal()) / len(values)
        working = f"({' + '.join(shown)}) / {len(values)}"
    elif not b or (operation == GROWTH and a * b < 0):
        return None
    elif operation == GROWTH:
        result, working = 100 * (a - b) / b, f"({first} − {second}) / {second}"
    else:
        result, working = (100 if operation == SHARE else 1) * a / b, f"{first} / {second}"
    if operation in (GROWTH, SHARE, RATIO):
        like = Figure(result, unit="" if operation == RATIO else "%")
    number = _rounded(result)
    return like.written(number), f"{working} = {number.replace('-', '−')}{'%' * (like.unit == '%')}"


def _rounded(value: Decimal) -> str:
    """To two places, or to two digits if it is small."""
    places = 2 if abs(value) >= Decimal("0.1") else 1 - value.adjusted()
    rounded = value.scaleb(places).to_integral_value(ROUND_HALF_UP).scaleb(-places)
    return f"{rounded.normalize() + 0:,f}"
