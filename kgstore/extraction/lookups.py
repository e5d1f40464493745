"""Looking up a table's cell. The span reader learnt from prose, and takes one row for another."""

from collections.abc import Mapping, Sequence

from kgstore.extraction.rows import cells_of
from kgstore.language.words import stems
from kgstore.values.documents import ITEM, ROW, Sentence

_ROOT_LETTERS = 5
_LONGEST_FIELD = 60
# What a column is called, by the adjective that asks for it.
_MEASURES = {
    "heavi": "weight",
    "tall": "height",
    "wide": "width",
    "deep": "depth",
    "fast": "speed",
    "old": "age",
    "big": "size",
    "larg": "size",
    "cost": "price",
}


def without_other_rows(sentences: Sequence[Sentence], idf: Mapping[str, float]) -> list[Sentence]:
    """Of the rows, only those whose values have most of the question's words."""
    rows = {s.key: _named(s, idf) for s in sentences if s.form == ROW}
    return [s for s in sentences if s.key not in rows or rows[s.key] == max(rows.values())]


def value_for(sentence: Sentence, heading: str, idf: Mapping[str, float]) -> str | None:
    """A row's cell; or an item such as "Default: 5", if the question names it and its heading."""
    if sentence.form == ROW:
        return cell_for(sentence, idf)
    name, _, value = sentence.text.partition(": ")
    field, subject = stems(name), stems(heading.rpartition(" > ")[2])
    named = field and subject and idf.keys() >= {*field, *subject}
    return value if sentence.form == ITEM and named and 0 < len(value) <= _LONGEST_FIELD else None


def cell_for(row: Sentence, idf: Mapping[str, float]) -> str | None:
    """The value under the one column that the question names, if it names the row as well."""
    cells = cells_of(row.text)
    given = [value for _, value in cells if (own := stems(value)) and idf.keys() >= set(own)]
    if not given:
        return None
    left = idf.keys() - set(stems(" ".join(given)))
    asked = {_MEASURES.get(stem, stem)[:_ROOT_LETTERS] for stem in left}
    asked |= {stem[:_ROOT_LETTERS] for stem in left}
    fits = sorted(
        ((len(name & asked), -len(name - asked)), value)
        for column, value in cells
        if value not in given and (name := {s[:_ROOT_LETTERS] for s in stems(column)}) & asked
    )
    return fits[-1][1] if fits and [fit for fit, _ in fits].count(fits[-1][0]) == 1 else None


def _named(row: Sentence, idf: Mapping[str, float]) -> float:
    values = " ".join(value for _, value in cells_of(row.text))
    values += f" {row.layout.section}" if row.layout else ""
    return sum(idf.get(stem, 0.0) for stem in sorted(set(stems(values))))
