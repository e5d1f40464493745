"""Loading the Cypher files."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files


@cache
def cypher(name: str) -> str:
    """The text of cypher/NAME.cypher."""
    return files("kgstore.cypher").joinpath(f"{name}.cypher").read_text(encoding="utf-8")


def names_in(folder: str) -> list[str]:
    paths = files("kgstore.cypher").joinpath(folder).iterdir()
    return sorted(path.name.removesuffix(".cypher") for path in paths if ".cypher" in path.name)


def with_identifiers(name: str, identifiers: Mapping[str, str]) -> str:
    """Fill in each `{{identifier}}`. Only for what Cypher cannot take as a parameter (an index's
    name, a label that must use its index), and never with anything but a plain word."""
    if not all(re.fullmatch(r"\w+", value, re.ASCII) for value in identifiers.values()):
        raise ValueError(f"unsafe identifiers: {identifiers}")
    return re.sub(r"{{(\w+)}}", lambda match: identifiers[match[1]], cypher(name))
