"""The cells that a question names, and the arithmetic that it asks of them.

Rules list what could be meant. Learnt weights share the belief among those, and "none of them".
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from math import exp, log
from typing import NamedTuple

from kgstore.asking import arithmetic
from kgstore.asking.arithmetic import CELL, CHANGE, EACH, GROWTH, LEAST, MOST, SHARE
from kgstore.asking.cells import Cell, Terms, cells_in, terms, with_scale, years_in
from kgstore.language.words import stems
from kgstore.values.asking import FIGURE, NUMBER, SPAN, AnswerPath
from kgstore.values.documents import StoredPassage

__all__ = ["figures", "wants_arithmetic", "with_scale"]

_MONTHS = terms(
    """january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec"""
)
_PERIOD = _MONTHS | terms("year fiscal financial period end weeks")
_FILLER = terms("much amount value between respective compared company's versus vs")
_WHICH_YEAR = re.compile(r"\b(?:which|what) (?:fiscal |financial )?(?:year|period)\b")
_NO_FIGURE = re.compile(
    r"\b(?:why|which|who|where|when|how (?!much|many|long|high|big|large|heavy|did|has)"
    r"|how many (?:years|quarters|periods)|reasons?|caused?|led to|drove|mean|consists? of"
    r"|do\W*$|components?)\b"
)
_ARITHMETIC = re.compile(
    r"\b(?:(?:difference|change|increase|decrease|growth)\b.*\b(?:between|from .* to|\d{4} from)"
    r"|percent(?:age)? (?:change|increase|decrease|growth)|(?:sum|ratio) of .* (?:and|to)"
    r"|how much (?:more|less|\w+er) .*than"
    r"|as a (?:percent(?:age)?|proportion) of|(?:average|total)\b.*\d{4} (?:and|to) \d{4})\b"
)
_GROWTH = re.compile(r"percent\w* (?:chang|increas|decreas|grow)")
_MOST_UNCOVERED, _LEAST_MARGIN, _PAIRED = 0.5, 0.0, 8

# Fitted by experiments/figures.py.
WEIGHTS: Mapping[str, float] = {
    "all covered": 1.32,
    "average": 0.93,
    "bias": 0.19,
    "cell": -0.32,
    "change": 0.01,
    "column unnamed": -1.86,
    "cue in name": -1.2,
    "each": -2.03,
    "growth": -2.17,
    "growth of percents": -1.61,
    "growth phrase": 2.61,
    "implied": -1.89,
    "implied cell": -1.55,
    "most": 2.8,
    "named elsewhere": -0.99,
    "negative": -1.32,
    "paired": -1.07,
    "paired each": 2.73,
    "percent left": -4.03,
    "percent unasked": -1.03,
    "ratio": 0.64,
    "respectively": 2.39,
    "row phrase": 1.41,
    "row unnamed": -2.03,
    "row whole": 0.89,
    "share": -0.1,
    "sum": 0.43,
    "total left": -0.34,
    "total of each": -0.6,
    "two things": -0.99,
    "uncovered": -2.55,
    "unknown": -0.14,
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
    known = frozenset().union(*(terms(passage.text) for passage in passages))
    found = []
    for plan in _plans(question, cells):
        operation, used = plan.operation, plan.cells
        if (operation in (MOST, LEAST)) != bool(_WHICH_YEAR.search(lower)) or (
            operation not in (MOST, LEAST) and used[0].figure and _NO_FIGURE.search(lower)
        ):
            continue
        features = _features(question, plan, cells, known)
        if features and (result := arithmetic.computed(operation, used, lower)):
            hops = tuple({cell.hop.sentence.key: cell.hop for cell in used}.values())
            outcome = NUMBER if used[0].figure and operation not in (MOST, LEAST) else SPAN
            scores = {"uncovered": features["uncovered"]}
            reading = AnswerPath(result[0], FIGURE, hops, scores, {}, "", outcome, (), result[1])
            found.append(Candidate(reading, features))
    return found


def _plans(question: str, cells: Sequence[Cell]) -> Iterator[_Plan]:
    asked, years = terms(question), years_in(question)
    wanted = [name for name, cues in arithmetic.CUES.items() if all(cue & asked for cue in cues)]
    timely = [cell for cell in cells if not years or cell.year in (None, *years)]
    yield from (_Plan(CELL, [cell], bool(cell.year and not years)) for cell in timely)

    series: dict[object, list[Cell]] = defaultdict(list)
    for cell in cells:
        if cell.year and cell.figure:
            across = cell.hop.sentence.key if str(cell.year) in cell.column else None
            names = map(_timeless, (cell.row, cell.column, cell.section))
            series[cell.layout.block, across, *names].append(cell)
    for own in series.values():
        by_year = {cell.year or 0: cell for cell in own}
        for operation in wanted if len(by_year) == len(own) else ():
            said = [y for y in years if not all(str(y) in cell.row for cell in own)]
            taken = _years_for(operation, said, sorted(by_year), question)
            # "The average" is of every year, and other rows of the table may not be at hand.
            needed = taken if said else years_in(" ".join(own[0].layout.columns)) or [0]
            if len(taken) > 1 and by_year.keys() >= {*taken, *needed}:
                yield _Plan(operation, [by_year[year] for year in taken], len(said) < 2)

    order = {stem: place for place, stem in reversed(list(enumerate(stems(question))))}
    best = sorted(timely, key=lambda c: len(c.row - asked) / 2 - len((c.row | c.column) & asked))
    for pair in combinations([cell for cell in best if cell.figure][:_PAIRED], 2):
        one, other = (cell.row | cell.column | cell.section for cell in pair)
        places = [[order[t] for t in own if t in order] for own in (one - other, other - one)]
        a, b = pair
        in_line = a.hop == b.hop or (a.layout.block, a.column) == (b.layout.block, b.column)
        if in_line and all(places) and a.year == b.year:
            ordered = pair if min(places[0]) < min(places[1]) else pair[::-1]
            for operation in (name for name in wanted if name not in (CELL, GROWTH, MOST, LEAST)):
                onwards = operation == CHANGE and re.search(r"between|from .* to ", question)
                yield _Plan(operation, ordered[:: -1 if onwards else 1], bool(a.year and not years))


def _years_for(operation: str, said: list[int], held: list[int], question: str) -> list[int]:
    if operation in (CHANGE, GROWTH):
        years = [said[0] - 1, *said] if len(said) == 1 else said or held
        return sorted(years, reverse=True) if len(years) == 2 else []
    if operation in (EACH, arithmetic.RATIO):
        return said if operation == EACH or len(said) == 2 else []
    if operation in (CELL, SHARE):
        return []
    if len(said) == 2 and re.search(r"\d ?(?:to|through|[-–]) ?\D{0,12}\d|between", question):
        return list(range(min(said), max(said) + 1))
    return said or held


def _timeless(words: Terms) -> Terms:
    """Without the words of a date."""
    digits = r"(?:19|20)\d\d" + r"|\d\d?" * bool(words & _MONTHS or "week" in words)
    return frozenset(word for word in words - _PERIOD if not re.fullmatch(digits, word))


def _is_at_odds(asked: Terms, own: Terms) -> bool:
    """Whether the question names a month, a quarter or a number that the cells do not have."""
    months, held = ({word[:3] for word in words & _MONTHS} for words in (asked, own))
    # "At December 31, 2025" may well be the column "2025".
    is_vague = not held and any(word.isdigit() and len(word) <= 2 for word in asked)
    numbered = any(not word.isalpha() for word in _timeless(asked) - own)
    return numbered or not (months <= held or is_vague)


def _features(
    question: str, plan: _Plan, table: Sequence[Cell], known: Terms
) -> dict[str, float] | None:
    """None if it is out of the question. `known` are the words of all the passages."""
    operation, cells, implied = plan
    asked, first, cues = terms(question), cells[0], arithmetic.CUES[operation]
    own = frozenset().union(*(cell.row | cell.column | cell.section for cell in cells))
    years = {str(year) for year in years_in(question)}
    content = (_timeless(asked) | years) - _FILLER
    left = content.difference(own, first.around, *cues)
    uncovered = len(left) / (len(content) or 1)

    def unnamed(words: Terms) -> float:
        return len(words - asked) / (len(words) or 1)

    row = max(unnamed(_timeless(c.row) or (c.row & years) or c.row) for c in cells)
    column = max(unnamed(_timeless(cell.column)) for cell in cells)
    is_only_value = len(first.layout.cells) == 2 and first.column <= _FILLER
    if (
        uncovered > _MOST_UNCOVERED
        or left & arithmetic.OPERATORS
        or ("respect" in asked and operation != EACH)
        or (left & years and first.year)
        or _is_at_odds(asked, own | first.around)
        or (row == 1 and not first.section & asked)
        or not (first.column & asked or first.year or is_only_value)
        or (not first.figure and (row or column or left))
    ):
        return None
    # A row or a column that is named in full, and left out: the third of three to add up.
    others = {words for cell in table for words in (cell.row, cell.column) if words & left}
    if re.search(r",| and ", question) and any(words <= asked - own for words in others):
        return None
    percents = bool(first.figure and first.figure.unit == "%")
    phrase = " ".join(stems(question))
    paired = len(cells) > 1 and first.year == cells[1].year
    return {
        "bias": 1.0,
        operation: 1.0,
        "uncovered": uncovered,
        "all covered": not left,
        "named elsewhere": len(left & frozenset().union(*others)),
        "unknown": len(left - known),
        "percent left": bool(left & arithmetic.PERCENT) and not percents,
        "percent unasked": percents and "percent" in first.column - asked,
        "total left": "total" in left,
        "row unnamed": row,
        "row whole": not row,
        "row phrase": all(" ".join(stems(cell.label)) in phrase for cell in cells),
        "column unnamed": column,
        "cue in name": any(cue & asked <= own for cue in cues),
        "respectively": "respect" in asked,
        "implied": implied,
        "implied cell": implied and operation == CELL,
        "paired": paired,
        "paired each": paired and operation == EACH,
        "negative": len(cells) > 1 and any(c.figure and c.figure.value < 0 for c in cells),
        "growth of percents": operation == GROWTH and percents,
        "growth phrase": operation == GROWTH and bool(_GROWTH.search(phrase)),
        "total of each": operation in (EACH, CELL) and len(years) > 1 and "total" in asked,
        "two things": not paired and bool(left) and " and " in re.sub(r"\d,? and ", "", question),
    }
