"""The named queries in cypher/explore/.

A file's first line describes it. Each `// $name: type = default  Help.` line declares a parameter.
An `// include reason/KIND` line scores the graph `stored` with the very query that answers.
`// Needs WHAT.` says what it reads of a corpus, for the note on how much of the corpus has that.
"""

import re
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from kgstore.core.errors import InputError
from kgstore.extraction.arguments import first_term, term
from kgstore.language.forms import forms_to_try
from kgstore.science.kg2.source import model_name
from kgstore.store.connections import Connections
from kgstore.store.queries import cypher, names_in
from kgstore.store.reasoning import query_name, query_parameters
from kgstore.store.walk import filter_parameters
from kgstore.values.entities import checked_type
from kgstore.values.filters import Filters
from kgstore.values.options import SCIENCE, Reasoning

_DECLARATION = re.compile(r"^// \$(\w+): (\w+)(?: = (\S+))?", re.MULTILINE)
_INCLUDE = re.compile(r"^// include reason/(\w+)$", re.MULTILINE)
_NEEDS = re.compile(r"^// Needs (\w+)\.$", re.MULTILINE)


def _count(value: Any) -> int:
    if not 0 <= int(value) < 2**31:
        raise ValueError(value)
    return int(value)


def _type(value: Any) -> str:
    return "*" if value == "*" else checked_type(str(value))


_READERS: dict[str, Callable[[Any], Any]] = {
    "text": str,
    "term": lambda value: [term(str(value)), first_term(str(value))],
    "entity": lambda value: forms_to_try(str(value)),
    "integer": _count,
    "type": _type,
}


class Parameter(NamedTuple):
    type: str
    default: str | None


@dataclass(frozen=True)
class NamedQuery:
    name: str
    description: str
    declared: dict[str, Parameter]
    reasons_over: str | None
    text: str
    """Plain Cypher, with any include filled in."""

    @property
    def needs(self) -> str | None:
        return declared[1] if (declared := _NEEDS.search(self.text)) else None

    @property
    def is_filtered(self) -> bool:
        return "$filters" in self.text

    def parameters(
        self,
        given: Mapping[str, Any],
        reasoning: Reasoning,
        weights: str | None = None,
        backend: str | None = None,
        filters: Filters | None = None,
    ) -> dict[str, Any]:
        if unknown := given.keys() - self.declared.keys():
            takes = ", ".join(self.declared) or "none"
            raise InputError(f"{self.name} has no parameter {min(unknown)!r}. It takes: {takes}.")
        values: dict[str, Any] = {}
        if self.reasons_over:
            values = {**query_parameters(reasoning, self.reasons_over), "paths": 1}
        if self.reasons_over == SCIENCE:
            values["model"] = model_name(weights)
        if self.is_filtered:
            values |= filter_parameters(filters or Filters())
        elif filters:
            raise InputError(f"{self.name} takes no filters. `entity` and `main-entities` do.")
        if "$backend" in self.text:
            in_elasticsearch = Connections().completed().elasticsearch_url
            values["backend"] = backend or ("elasticsearch" if in_elasticsearch else "neo4j")
        for name, (kind, default) in self.declared.items():
            if (value := given.get(name, default)) is None:
                raise InputError(f"{self.name} needs a value for {name}: --param {name}=...")
            try:
                values[name] = _READERS[kind](value)
            except ValueError:
                raise InputError(f"{name} is {value!r}. Give a whole number, 0 or more.") from None
        return values


def named_queries() -> dict[str, NamedQuery]:
    return {name: _load(name) for name in names_in("explore")}


def find_named(text: str, reasoning: Reasoning | None = None) -> NamedQuery | None:
    """The query of this name; None if `text` is Cypher, which is never a single word."""
    if not re.fullmatch(r"[\w-]+", text):
        return None
    name = text.lower().replace("_", "-")
    if name not in names_in("explore"):
        raise InputError(f"No query is called {text!r}. `kgstore query --list` shows the names.")
    return _load(name, reasoning)


def _load(name: str, reasoning: Reasoning | None = None) -> NamedQuery:
    text = cypher(f"explore/{name}")
    declared = {m[1]: Parameter(m[2], m[3]) for m in _DECLARATION.finditer(text)}
    include = _INCLUDE.search(text)
    description = text.partition("\n")[0].removeprefix("// ")
    expanded = _INCLUDE.sub(lambda match: _as_subquery(match[1], reasoning or Reasoning()), text)
    return NamedQuery(name, description, declared, include[1] if include else None, expanded)


def _as_subquery(kind: str, reasoning: Reasoning) -> str:
    body = cypher(query_name(kind, reasoning.method_for(kind))).replace(
        "UNWIND $graphs AS graph", "WITH stored.kg_key AS graph"
    )
    return f"CALL (stored) {{\n{textwrap.indent(body, '  ')}}}"
