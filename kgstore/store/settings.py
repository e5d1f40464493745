"""What made a graph. Graphs made with different settings never mix."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from kgstore.core.keys import content_key


@dataclass(frozen=True)
class Settings:
    kind: str
    model: str
    """A name for people. It is not hashed, so a model's folder can be renamed."""
    options: dict[str, object]
    """The builder's version, its options and its weights' hashes."""

    @cached_property
    def key(self) -> str:
        return content_key(self.kind, self.options)[:12]

    def graph_key(self, subject_key: str) -> str:
        return content_key(subject_key, self.key)

    def agrees(self, graph: Mapping[str, Any], names: Iterable[str]) -> bool:
        """Whether a stored graph is of this kind, and was built with the same of these options."""
        options = json.loads(graph["options"])
        return graph["kind"] == self.kind and all(options.get(n) == self.options[n] for n in names)

    def graph_properties(self, subject_key: str, precision: str | None) -> dict[str, object]:
        return {
            "kg_key": self.graph_key(subject_key),
            "kind": self.kind,
            "model": self.model,
            "settings": self.key,
            "options": json.dumps(self.options, sort_keys=True),
            "precision": precision,
        }
