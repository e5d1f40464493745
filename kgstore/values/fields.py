"""Users' own fields of documents and records, and the properties that hold them."""

import re
from collections.abc import Iterable

from kgstore.core.errors import InputError

DATE, VERSION, TITLE = "date", "version", "title"
_TAKEN = frozenset(
    """kg_key key path edition digest sentences source size content wording inherited uploaded
    renamed extracted_by draft_of date_from version_from given fields sketch targets anchors links
    linked outlined opening words length vector encoder corpus heading page record""".split()  # noqa: SIM905
)


def field_name(name: str) -> str:
    """ "Cost Centre" and "cost-centre" are one field."""
    return re.sub(r"\W+", "_", name.casefold()).strip("_")


def property_name(name: str) -> str:
    """The field's own name, unless kgstore has a property of that name."""
    name = field_name(name)
    return f"meta_{name}" if name in _TAKEN or name.startswith("meta_") else name


def field_of(property: str) -> str:
    return property.removeprefix("meta_")


def parse_pairs(pairs: Iterable[str]) -> dict[str, str]:
    """From texts such as "team=ops"."""
    fields: dict[str, str] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals or not field_name(name):
            raise InputError(f"{pair[:80]!r} is not FIELD=VALUE. Write it as in team=ops.")
        if fields.setdefault(field_name(name), value) != value:
            raise InputError(f"{name} is given twice. Give its values together: {name}=a,b")
    return fields
