"""What is known of a document as a whole: its title, date, version, fields and links."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from kgstore.core import limits
from kgstore.core.errors import InputError
from kgstore.corpus.versions import Sketch
from kgstore.documents.metadata import Stated, document_date, document_version
from kgstore.language.dates import exact_date, parse_date
from kgstore.values.documents import Field, Passage
from kgstore.values.fields import DATE, TITLE, VERSION, field_name, property_name

_OPENING = 3
_USER = "user"


def checked(meta: Mapping[str, object] | None) -> dict[str, str]:
    """A user's fields, as they are stored. An empty value stands for removing the field."""
    fields = {}
    for name, given in (meta or {}).items():
        limits.check_text("field's name", name, limits.FIELD_NAME_CHARACTERS)
        value = "" if given is None else str(given).strip()
        limits.check_text(f"field {name}", value, limits.FIELD_CHARACTERS)
        if not (name := field_name(name)):
            raise InputError("A field needs a name with a letter or digit, as in team=ops.")
        if name == DATE and value and not (value := exact_date(value) or ""):
            raise InputError(f"{given!r} is no date, or could be two. Write it as 2025-03-14.")
        fields[name] = value
    if len(fields) > limits.FIELDS:
        raise InputError(f"There are {len(fields)} fields, and the limit is {limits.FIELDS}.")
    return fields


def field_properties(fields: Iterable[Field]) -> dict[str, Any]:
    """With their names in `fields`. Of namesakes, the first counts."""
    found: dict[str, Any] = {}
    for name, value, _ in fields:
        name = property_name(name)
        if name == DATE:
            name, value = (DATE, date) if (date := parse_date(value)) else ("meta_date", value)
        found.setdefault(name, value)
    return {**found, "fields": sorted(found)} if found else {}


class Description:
    """For one pass over a document's passages."""

    def __init__(self, source: str, given: Mapping[str, str], note: Callable[[str], None]) -> None:
        self._source, self._given, self._note = source, given, note
        self._opening: list[Passage] = []
        self._sketch = Sketch()
        self._targets: set[str] = set()
        self._anchors: set[str] = set()
        self._noted = False
        self.has_headings = False

    def add(self, passage: Passage) -> Passage:
        """The passage, with only those fields that are within the limits."""
        if passage.fields:
            passage = passage._replace(fields=self._within_limits(passage.fields))
        if passage.in_records:  # records have little to do with each other
            return passage
        if len(self._opening) < _OPENING:
            self._opening.append(passage)
        self.has_headings |= bool(passage.heading)
        for statement in passage.statements:
            self._sketch.add(statement.text)
            if statement.links or statement.anchors:
                self._targets.update(link.target for link in statement.links)
                self._anchors.update(statement.anchors)
        return passage

    def properties(self) -> dict[str, Any]:
        """What the user gave overrules what the file states."""
        first = self._opening[0] if self._opening else Passage(())
        given = [Field(name, value, _USER) for name, value in self._given.items()]
        own = (f for f in (*given, *first.fields) if field_name(f.name) not in (DATE, VERSION))
        found = {TITLE: first.title or None, **field_properties(own)}
        for name, find in ((DATE, document_date), (VERSION, document_version)):
            value = self._given.get(name)
            if stated := Stated(value, _USER) if value else find(self._source, self._opening):
                found |= {name: stated.value, f"{name}_from": stated.origin}
        return found | {
            "sketch": self._sketch.values() if self._opening else None,
            "targets": sorted(self._targets) or None,
            "anchors": sorted(self._anchors) or None,
        }

    def _within_limits(self, fields: tuple[Field, ...]) -> tuple[Field, ...]:
        kept = tuple(
            field
            for field in fields
            if len(field.value) <= limits.FIELD_CHARACTERS
            if len(field.name) <= limits.FIELD_NAME_CHARACTERS and re.search(r"[^\W_]", field.name)
        )[: limits.FIELDS]
        if len(kept) < len(fields) and not self._noted:
            self._noted = True
            name = next((field.name for field in fields if field not in kept), fields[-1].name)
            self._note(
                f"{self._source}: the field {name[:40]!r} is not kept as metadata, nor any other "
                f"past the limit, {limits.FIELDS} fields of {limits.FIELD_CHARACTERS:,} characters."
            )
        return kept
