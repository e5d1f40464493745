"""Telling which columns each name in a table's header stands over."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from kgstore.documents import cleaning
from kgstore.documents.figures import is_unit
from kgstore.documents.pdf.cells import Cell, Span, Strip, nearest, overlap
from kgstore.documents.pdf.shapes import Box

_WORD_GAP = 0.42
_CHANGE = re.compile(r"change|growth|variance|increase", re.IGNORECASE)


@dataclass
class _Name:
    lines: list[str]
    span: Span
    y: float
    columns: range


def header_of(
    head: Sequence[Strip], columns: Sequence[Span], labels: int, rules: Sequence[Box]
) -> list[list[str]]:
    """Rows of names, outermost first. The first `labels` columns are of words."""
    stacks: list[list[_Name]] = [[] for _ in columns]
    columns = list(columns)
    units = []
    for strip in reversed(head):
        cells = list(strip.cut(_WORD_GAP))
        # A scale on a line of its own is that of the table, unless it stands over one column.
        if len(cells) == 1 and is_unit(cells[0].text) and cells[0].right > columns[labels][0]:
            left, right = columns[nearest(cells[0].span, columns)]
            off = abs(_middle(cells[0].span) - _middle((columns[labels][0], columns[-1][1])))
            juts = cells[0].left < left - strip.size or cells[0].right > right + strip.size
            if juts or off < strip.size:
                units.append([cells[0].text] + [""] * len(columns[1:]))
                continue
        underlines = _underlines(strip, rules)
        for cell in cells:
            rule = next((r for r in underlines if overlap(r, cell.span) > 0), None)
            own = [n for n, column in enumerate(columns) if overlap(cell.span, column) > 0]
            own = own or [nearest(cell.span, columns)]
            is_stub = cell.left < columns[labels - 1][1] and cell.right < columns[labels][1]
            if (is_stub and cell is cells[0]) or own[-1] < labels:
                covered = range(own[0], own[0] + 1)
            else:
                covered = _covered(cell, cells, rule, columns, labels, stacks, strip)
            below = stacks[covered[0]][-1] if stacks[covered[0]] else None
            if below and below.columns == covered and below.y == strip.y:
                below.lines[0] += f" {cell.text}"
            elif below and below.columns == covered and not rule and not is_unit(below.lines[0]):
                below.lines.insert(0, cell.text)
                below.span, below.y = cell.span, strip.y
            else:
                name = _Name([cell.text], cell.span, strip.y, covered)
                for column in covered:
                    stacks[column].append(name)
            if len(covered) == 1 and covered[0] >= labels and not below:
                left, right = columns[covered[0]]
                columns[covered[0]] = min(left, cell.left), max(right, cell.right)
    depth = max(map(len, stacks))
    texts = [[cleaning.join_lines(name.lines) for name in reversed(stack)] for stack in stacks]
    rows = [
        [own[min(level, len(own) - 1)] if own else "" for own in texts] for level in range(depth)
    ]
    return units + rows


def _underlines(strip: Strip, rules: Sequence[Box]) -> list[Span]:
    """The rules just below it, which may be drawn in parts."""
    found: list[Span] = []
    for left, right in sorted(
        (rule.left, rule.right)
        for rule in rules
        if 0 < rule.top - strip.y < 0.95 * strip.size and rule.bottom - rule.top < 2.5
    ):
        if found and left < found[-1][1] + 0.8:
            left, right = found[-1][0], max(found.pop()[1], right)
        found.append((left, right))
    return found


def _covered(
    cell: Cell,
    row: list[Cell],
    rule: Span | None,
    columns: list[Span],
    labels: int,
    stacks: list[list[_Name]],
    strip: Strip,
) -> range:
    """By the rule under the name, the name that it wraps into, or what it is centred on."""
    places = range(labels, len(columns))
    own = [n for n in places if overlap(cell.span, columns[n]) > 0]
    own = own or [labels + nearest(cell.span, columns[labels:])]
    others = [other for other in row if other is not cell and other.right > columns[labels][0]]
    # A rule that is no wider than the name only underlines its words.
    is_ruled = rule and rule[1] - rule[0] > cell.right - cell.left + 2
    if rule and is_ruled and all(overlap(rule, other.span) <= 0 for other in others):
        ruled = [n for n in places if rule[0] < _middle(columns[n]) < rule[1]] or own
        inset = rule[0] > columns[0][1]
        left = rule[0] if inset else columns[ruled[0]][0]
        on_middle = abs(_middle((left, rule[1])) - _middle(cell.span)) < 2 * strip.size
        at_end = min(cell.left - rule[0], rule[1] - cell.right) < strip.size
        # A rule says nothing of a name that is set neither on its middle nor at an end.
        if (on_middle and (inset or stacks[own[0]])) or (inset and at_end):
            return range(ruled[0], ruled[-1] + 1)
    free = [
        n
        for n in places
        if n in own or all(_distance(cell, columns[n]) < _distance(o, columns[n]) for o in others)
    ]

    def error(span: range) -> float:
        return abs(_middle((columns[span[0]][0], columns[span[-1]][1])) - _middle(cell.span))

    below = list({id(stacks[n][-1]): stacks[n][-1] for n in own if stacks[n]}.values())
    if not below:
        pairs = [range(n, n + 2) for n in (own[0] - 1, own[0]) if {n, n + 1} <= {*free}]
        if len(own) == 1 and error(range(own[0], own[0] + 1)) > 2 * strip.size:
            own = next((list(pair) for pair in pairs if error(pair) < strip.size / 2), own)
        elif others:
            own = [n for n in own if nearest(columns[n], [c.span for c in row]) == row.index(cell)]
        own = own or [labels + nearest(cell.span, columns[labels:])]
        return range(own[0], own[-1] + 1)
    under = [name for name in below if overlap(name.span, cell.span) > 0] or below
    wraps = len(under) == 1 and not rule and under[0].y - strip.y < 1.6 * strip.size
    if wraps and len(under[0].columns) > 1:
        off = abs(_middle(under[0].span) - _middle(cell.span))
        wraps = min(off, abs(under[0].span[0] - cell.left)) < strip.size
        if any(overlap(under[0].span, other.span) > 0 for other in others):
            return range(own[0], own[-1] + 1)  # the name below is said of several
    # Over one of a row of years, it is more likely to be said of them all.
    years = {n for n in places if stacks[n] and stacks[n][-1].lines[0].isdigit()}
    if wraps and not (own[0] in years and years & {own[0] - 1, own[0] + 1}):
        return under[0].columns
    first, last = min(name.columns[0] for name in under), max(name.columns[-1] for name in under)

    def is_whole(start: int, end: int) -> bool:
        """Whether it cuts through no name below."""
        return all(
            not stacks[n] or stacks[n][-1].columns[i] == n for n, i in ((start, 0), (end, -1))
        )

    if _CHANGE.search(cell.text) and years.isdisjoint(own):
        free = [n for n in free if n not in years]
    # Where the names below repeat for each of these, each has one round of them.
    count = len(places) // (len(others) + 1) or 1
    leaves = [stacks[n][0].lines if stacks[n] else [] for n in places]
    start = own[0] - (own[0] - labels) % count
    if others and leaves == leaves[:count] * (len(others) + 1) and not _CHANGE.search(cell.text):
        width = columns[start + count - 1][1] - columns[start][0]
        if error(range(start, start + count)) < 0.15 * width:
            return range(start, start + count)
    spans = [
        range(start, end + 1)
        for start in free
        for end in free
        if start <= first and last <= end and is_whole(start, end)
    ] or [range(first, last + 1)]
    centred = [span for span in spans if error(span) < 1.5 * strip.size]
    if is_ruled and not centred:
        return max(spans, key=len)
    return max(centred, key=len) if centred else min(spans, key=error)


def _middle(span: Span) -> float:
    return (span[0] + span[1]) / 2


def _distance(cell: Cell, column: Span) -> float:
    return abs(_middle(cell.span) - _middle(column))
