"""Running the reasoning queries. No score is computed here: rows only become values."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Protocol

from kgstore.options import Reasoning
from kgstore.results import Choice, Path, Result, Step
from kgstore.store.database import Database, Row

PATHS_SHOWN = 3


class Asked(Protocol):
    """A question, as given or as stored."""

    @property
    def id(self) -> str: ...
    @property
    def question(self) -> str: ...
    @property
    def context(self) -> str: ...
    @property
    def gold(self) -> str | None: ...


def commonsense_parameters(reasoning: Reasoning, method: str) -> Row:
    return {
        "method": method,
        "gamma_g": float(reasoning.gamma_g),
        "gamma_a": float(reasoning.gamma_a),
        "beta": [float(weight) for weight in reasoning.beta],
        "pmi": float(reasoning.pmi),
    }


def choice_rows(
    database: Database, kind: str, graphs: Sequence[str], parameters: Row, paths: int = PATHS_SHOWN
) -> dict[str, list[Row]]:
    """The rows of cypher/reason/KIND.cypher, by graph."""
    by_graph = defaultdict(list)
    distinct = list(dict.fromkeys(graphs))
    for row in database.read(f"reason/{kind}", graphs=distinct, paths=paths, **parameters):
        by_graph[row["graph"]].append(row)
    return dict(by_graph)


def level_paths(label: str, level: Row) -> list[Path]:
    return [
        Path(label, p["score"], p["scores"], tuple(Step(**s) for s in p["steps"]), p["share"])
        for p in level["paths"]
    ]


def to_result(rows: list[Row], question: Asked, kind: str, method: str) -> Result:
    best = [row for row in rows if row["best"]]
    paths = [path for level in best[0]["levels"] for path in level_paths(best[0]["label"], level)]
    # The direct path pays for no inference and would always come first, explaining nothing.
    shown = [path for path in paths if path.steps] or paths
    return Result(
        id=question.id,
        kind=kind,
        method=method,
        answer=best[0]["label"],
        tied=tuple(row["label"] for row in best) if len(best) > 1 else (),
        choices=tuple(Choice(row["label"], row["text"], row["score"]) for row in rows),
        paths=tuple(sorted(shown, key=lambda path: -path.score)[:PATHS_SHOWN]),
        question=question.question,
        context=question.context,
        gold=question.gold,
    )
