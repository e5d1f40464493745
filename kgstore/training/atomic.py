"""Reading tuples: ATOMIC's official CSV, or a table of ATOMIC, ATOMIC 2020 or ConceptNet."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from kgstore.core.errors import InputError
from kgstore.core.files import TextFile
from kgstore.core.progress import log
from kgstore.questions.tables import delimited_table
from kgstore.values.relations import RELATIONS, SOCIAL

Atomic = dict[str, dict[str, list[str]]]
"""Tails by head and relation."""
FILLERS = "isFilledBy"
"""ATOMIC 2020's words for an event's blank. They fill it, and are no relation to infer along."""

_NAMES = {name.lower(): name for name in (*RELATIONS, FILLERS)} | {
    "usedfor": "ObjectUse",
    "madeof": "MadeUpOf",
    "hasa": "MadeUpOf",
    "motivatedbygoal": "xReason",
    "hasfirstsubevent": "HasSubEvent",
    "haslastsubevent": "HasSubEvent",
}


def read_atomic(*paths: Path) -> Atomic:
    heads: Atomic = defaultdict(lambda: defaultdict(list))
    for path in paths:
        taken, unknown = 0, Counter[str]()
        for head, relation, tail in _tuples(path):
            if not (name := _NAMES.get(relation.strip().lower())):
                unknown[relation] += 1
            elif any(character.isalpha() for character in tail) and head.strip():
                heads[head.strip()][name].append(tail.strip())
                taken += 1
        if not taken:
            raise InputError(
                f"{path} holds no ATOMIC tuples. Give ATOMIC's CSV, or a table with the "
                "columns event, relation and tail."
            )
        if unknown:
            names = ", ".join(name for name, _ in unknown.most_common(20))
            log.warning("%s: left out %d tuples of %s.", path.name, unknown.total(), names)
    return {head: dict(tails) for head, tails in heads.items()}


def _tuples(path: Path) -> Iterator[tuple[str, str, str]]:
    table = delimited_table(TextFile(path), lambda cells: "event" in cells[:3], raw_tabs=True)
    if table is None or not {"relation", "xwant"} & set(table.header):
        yield from _headless(path)
        return
    for line, cells, _ in table.rows:
        row = dict(zip(table.header, cells, strict=False))
        try:
            if "relation" in row:
                yield row["event"], row["relation"], row["tail"]
            else:
                for relation in SOCIAL:
                    for tail in json.loads(row[relation.lower()]):
                        yield row["event"], relation, tail
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(
                f"{path}:{line}: not an ATOMIC row ({error!r}). A row has an event and either a "
                f"relation and a tail, or a JSON list for each of {', '.join(SOCIAL)}."
            ) from error


def _headless(path: Path) -> Iterator[tuple[str, str, str]]:
    """ATOMIC 2020's rows are head, relation and tail; ConceptNet's begin with the relation."""
    rows = {n: line.split("\t") for n, line in enumerate(TextFile(path).lines(), 1) if line.strip()}
    known = Counter(
        place
        for row in rows.values()
        for place, cell in enumerate(row[:2])
        if cell.lower() in _NAMES
    )
    for line, row in rows.items() if known else ():
        if len(row) < 3:
            raise InputError(f"{path}:{line}: give a head, a relation and a tail, between tabs.")
        yield (row[1], row[0], row[2]) if known[0] > known[1] else (row[0], row[1], row[2])
