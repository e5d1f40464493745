"""The step that puts on each graph what formats 1 and 2 left to the code."""

import json

from kgstore.store.database import Row, Transaction
from kgstore.store.migrations.step import batches

_GRAPHS_AT_ONCE = 200
_WHOLE_CONTEXT = {"gamma_g": 1, "gamma_a": 1, "beta": [1], "focus": 1, "length": 0}
_WEIGHTS: dict[str, dict[str, Row]] = {
    "commonsense": {
        "mean": {"gamma_j": 0.57, "beta": [1, 0.55], "pmi": 0.53, "focus": 20, "sharpness": 0.37},
        "marginal": {"gamma_j": 0.57, "beta": [1, 0.55], "pmi": 0.49, "sharpness": 0.36},
        "max": {"gamma_j": 0.6, "beta": [1, 0.48], "pmi": 0.46, "sharpness": 0.36},
        "direct": {"gamma_j": 0.58, "pmi": 0.42, "sharpness": 0.52},
    },
    "emotions": {
        method: {"gamma_g": 0, "gamma_j": 0.2, "pmi": 1, "sharpness": 1}
        for method in ("mean", "marginal", "max", "direct")
    },
}
_SCIENCE: Row = {"gamma_g": 7.7, "gamma_j": 0.38, "pmi": 0.57, "length": 0.49, "blank": 0.55}
_SCIENCE |= {"gamma_t": 0, "sharpness": 0.49}
_READINGS: Row = {
    "ways": {
        way: dict(zip(("bias", "margin", "share", "stranger"), own, strict=True))
        for way, own in {
            "passage": (-0.44, -0.07, 0.25, -0.23),
            "path": (0.83, -0.04, 0.79, -1.7),
            "steps": (-0.26, -0.1, -0.16, -2.0),
            "comparison": (2.69, 0.0, 0.0, -3.0),
            "verdict": (-1.08, 0.66, 1.37, -5.44),
            "llm": (3.0, 0.0, 0.0, 0.0),
        }.items()
    },
    "weights": {"strength": 0.21, "lead": 0.08, "sure": 0.07, "short": -1.1, "bridge": 0.26}
    | {"uncovered": -1.62, "far": -0.9, "unknown": -0.91, "foreign": -3.0, "echo": -0.66}
    | {"misfit": -1.21, "early": -2.38, "lone": -1.32, "cell": 4.0},
    "thresholds": [0.25, 0.15],
}


def earlier_weights(graph: Row) -> Row:
    """As a property, for an old graph, stored or exported: those that it was scored with."""
    if not graph.get("options", "").startswith('{"builder": 1,') or "weights" in graph:
        return {}
    if graph["kind"] == "open":
        return {"weights": json.dumps(_READINGS)}
    weights = {m: _WHOLE_CONTEXT | own for m, own in _WEIGHTS.get(graph["kind"], {}).items()}
    weights |= {"combined": _SCIENCE} if graph["kind"] == "science" else {}
    return {"weights": json.dumps(weights)} if weights else {}


def _marks(row: Row) -> Row:
    """Format 2 recorded the corpus's revision on the graphs that it built, but not on imports."""
    graph, cited = row["graph"], set(row["cited"])
    imported = "corpus" in graph and "corpus_revision" not in graph and cited <= {"unknown"}
    withdrawn = not imported and not cited <= {"held"}
    return earlier_weights(graph) | {"imported": imported or None, "withdrawn": withdrawn or None}


def _mark_graphs(transaction: Transaction, cursor: str) -> str | None:
    rows = transaction.run("migrate/next_graphs", after=cursor, limit=_GRAPHS_AT_ONCE)
    transaction.run("migrate/graphs", rows=[(row["key"], _marks(row)) for row in rows])
    return rows[-1]["key"] if rows else None


STEPS = [batches("mark-graphs", _mark_graphs)]
