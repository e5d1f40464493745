"""Keeping a tool's reply short enough for an assistant's context."""

import json
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

PAGE_CHARACTERS = 16_000
Row = Mapping[str, Any]


def page(name: str, rows: Iterable[Row], offset: int, total: int | None = None) -> dict[str, Any]:
    """Those that fit, of the rows from `offset` on. Without a `total`, those are all the rest."""
    taken, size, more = list[Row](), 0, False
    for row in rows:
        text = json.dumps(row, ensure_ascii=False)
        size += len(text)
        if more := bool(taken) and size > PAGE_CHARACTERS:
            break
        taken.append(row if size <= PAGE_CHARACTERS else {"cut_short": text[:PAGE_CHARACTERS]})
    end = offset + len(taken)
    counted = {} if total is None else {"total": total}
    more = more or end < (total or 0)
    return {name: taken, "offset": offset, "next_offset": end if more else None, **counted}


def page_of_all(name: str, rows: Iterable[Row], offset: int) -> dict[str, Any]:
    """The same, given the rows from the first."""
    return page(name, islice(rows, offset, None), offset)
