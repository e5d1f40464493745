"""Loading the Cypher files."""

import json
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from textwrap import indent
from typing import Any

from kgstore.values.relations import RELATIONS
from kgstore.values.weights import SCORERS

_INCLUDE = re.compile(r"^( *)// include (\w+/parts/[\w-]+)\n", re.MULTILINE)
_FOR_EACH_SCORER = re.compile(r"^(.*?) *// for each scorer\n", re.MULTILINE)


@cache
def cypher(name: str) -> str:
    """The text of cypher/NAME.cypher, as plain Cypher. An `// include FOLDER/parts/PART` line
    gives way to that file, a line that ends `// for each scorer` is repeated, and
    `{{inferences}}` becomes the types of the edges that lead to inferences."""
    text = files("kgstore.cypher").joinpath(f"{name}.cypher").read_text(encoding="utf-8")
    text = text.replace("{{inferences}}", "|".join(r.edge for r in RELATIONS.values()))
    text = _FOR_EACH_SCORER.sub(
        lambda line: "".join(_filled(line[1], s.identifiers) + "\n" for s in SCORERS), text
    )
    return _INCLUDE.sub(lambda line: indent(cypher(line[2]), line[1]), text)


def names_in(folder: str) -> list[str]:
    paths = files("kgstore.cypher").joinpath(folder).iterdir()
    return sorted(path.name.removesuffix(".cypher") for path in paths if ".cypher" in path.name)


def with_identifiers(name: str, identifiers: Mapping[str, str]) -> str:
    """Fill in each `{{identifier}}`. Only for what Cypher cannot take as a parameter (an index's
    name, a label that must use its index), and never with anything but a plain word."""
    return _filled(cypher(name), identifiers)


def _filled(text: str, identifiers: Mapping[str, str]) -> str:
    if not all(re.fullmatch(r"\w+", value, re.ASCII) for value in identifiers.values()):
        raise ValueError(f"unsafe identifiers: {identifiers}")
    return re.sub(r"{{(\w+)}}", lambda match: identifiers[match[1]], text)


def with_parameters(query: str, parameters: Mapping[str, Any]) -> str:
    """A `:param` command, then the query."""
    return f":param {literal(parameters)};\n{query.strip()}" if parameters else query.strip()


def literal(value: Any) -> str:
    """JSON's literals are Cypher's too, but for the keys of a map."""
    if isinstance(value, Mapping):
        pairs = (f"`{key.replace('`', '``')}`: {literal(item)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    return json.dumps(value)
