"""Reading an HTML table's rows, with merged cells spread out and its header told apart."""

from collections.abc import Callable, Iterator

from lxml import etree

from kgstore.documents import limits
from kgstore.documents.columns import looks_like_header
from kgstore.documents.tables import Row

Element = etree._Element
Cell = tuple[Element, str]
_WIDEST_SPAN = 1_000
_CELL_CHARACTERS = 100
_ROWS = etree.XPath("tr | *[not(self::table or self::caption)]/tr")
_PLAIN = etree.XPath(
    "boolean(.//text()[normalize-space(translate(., ':\u00a0', ''))]"
    "[not(ancestor::b or ancestor::strong)])"
)


def rows_of(table: Element) -> list[Element]:
    return _ROWS(table)  # type: ignore[return-value]


def is_bold(element: Element) -> bool:
    return not _PLAIN(element)


def holds_data(table: Element, text_of: Callable[[Element], str]) -> bool:
    """Otherwise it only lays out a page."""
    rows = rows_of(table)
    wide = [cells for row in rows if len(cells := list(row.iterchildren("td", "th"))) > 1]
    if not wide or table.get("role") == "presentation":
        return False
    if any(next(cell.iter("h1", "h2", "h3"), None) is not None for cell in table.iterfind(".//td")):
        return False
    if table.find(".//table") is None:
        return len(rows) > 1 or next(table.iter("p", "pre"), None) is None
    first = wide[0]
    return (
        len(wide) > 1
        and table.find(".//table//table") is None
        and all(cell.find(".//a[@href]") is None for cell in first)
        and (
            first[0].tag == "th"
            or (bool(text_of(first[0])) and is_bold(first[0]))
            or looks_like_header([*map(text_of, first)])
        )
    )


def header_and_body(rows: list[list[Cell]]) -> tuple[list[Row], list[Row]]:
    """A row's place is its index."""
    grid = list(_grid(rows))
    top = 0
    while top < len(grid) - 1 and grid[top][0].spans:
        top += 1  # titles
    end = top
    while end < len(grid) and grid[end][1] and any(grid[end][0].cells[1:]):
        if grid[end][0].spans:
            break
        end += 1
    found = [row for row, _ in grid]
    if end == len(grid) > top + 1:
        end = top + 1
    elif end == top < len(grid) and not any(cell.tag == "th" for row in rows for cell, _ in row):
        first = found[top]
        is_keyed = len(first.cells) == 2 and first.labels == {0}
        end += not is_keyed and looks_like_header(first.cells)
    elif not top and grid and grid[0][1] and not any(found[0].cells[1:]):
        end = 1
    end = end if end > top else 0  # with no header below them, titles name sections
    return found[:end], found[end:]


def _grid(rows: list[list[Cell]]) -> Iterator[tuple[Row, bool]]:
    """Each row that has text, and whether it is marked as a header."""
    hanging: dict[int, tuple[str, bool, int]] = {}  # text from above, if a label, and its last row
    size, may_name = 0, True
    for index, own in enumerate(rows):
        hanging = {column: held for column, held in hanging.items() if held[2] >= index}
        parent = own[0][0].getparent() if own else None
        in_head = parent is not None and next(parent.iterancestors()).tag == "thead"
        # Markdown's first row is a header, whatever it holds, so only bold type tells labels there.
        labelled = [
            bool(text) and ((cell.tag == "th" and not in_head) or _has_bold(cell))
            for cell, text in own
        ]
        column = 0
        for (cell, text), is_label in zip(own, labelled, strict=True):
            while column in hanging:
                column += 1
            held = text, is_label, index + _span(cell, "rowspan") - 1
            for _ in range(_span(cell, "colspan")):
                hanging[column] = held
                column += 1
            if size + column > limits.TABLE_CELLS:
                break
        width = max(hanging, default=-1) + 1
        cells = [hanging[n][0] if n in hanging else "" for n in range(width)]
        size += width + sum(map(len, cells)) // _CELL_CHARACTERS
        if size > limits.TABLE_CELLS:
            raise ValueError(f"a table has over {limits.TABLE_CELLS:,} cells")
        if not any(cells):
            continue
        filled = [(cell, on) for (cell, text), on in zip(own, labelled, strict=True) if text]
        marked = (in_head and labelled != [True, False]) or (
            bool(filled) and all(on and (may_name or cell.tag == "th") for cell, on in filled)
        )
        merged = [cell for cell, _ in filled if _span(cell, "colspan") > 1]
        spans = len(filled) == len(merged) == 1 and len({*cells} - {""}) == 1 and bool(cells[0])
        may_name = may_name and bool(merged)  # a bold row under merged names is more of them
        labels = frozenset(n for n, held in hanging.items() if held[1])
        yield Row(index, cells, labels, spans), marked


def _has_bold(cell: Element) -> bool:
    return next(cell.iter("b", "strong"), None) is not None and is_bold(cell)


def _span(cell: Element, name: str) -> int:
    span = cell.get(name, "").strip()
    return max(1, min(int(span[:9]), _WIDEST_SPAN)) if span.isdecimal() else 1
