"""The driver's values as plain ones, fit for JSON."""

import math
from typing import Any

from neo4j import graph, spatial


def plain(value: Any) -> Any:
    match value:
        case float() if not math.isfinite(value):  # JSON has no words for these
            return {"inf": "Infinity", "-inf": "-Infinity"}.get(str(value), "NaN")
        case None | bool() | int() | float() | str():
            return value
        case graph.Node():
            return {"labels": sorted(value.labels), "properties": plain(dict(value))}
        case graph.Relationship():
            return {"type": value.type, "properties": plain(dict(value))}
        case graph.Path():
            return {"nodes": plain(list(value.nodes)), "relationships": plain(list(value))}
        case dict():
            return {key: plain(item) for key, item in value.items()}
        case list() | bytes() | bytearray() | spatial.Point():
            return [plain(item) for item in value]
    return str(value)  # dates, times and durations, in ISO 8601
