"""Running the reasoning queries. No score is computed here: rows only become values."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any, Protocol

from kgstore.core import limits
from kgstore.core.errors import ChangedError
from kgstore.store.database import Database, Row, Transaction
from kgstore.store.retrying import unchanged
from kgstore.values.options import COMMONSENSE, OPEN, PAPER, SCIENCE, Reasoning
from kgstore.values.results import Choice, Path, Result, Step
from kgstore.values.weights import DEFAULTS, PAPER_SHARPNESS, PAPER_WEIGHTS, SCORERS

PATHS_SHOWN = 3
_WITHOUT_CORPUS = ("direct", "no-supports")
_LIKELY, _CLEAR_LEAD = 0.5, 1.5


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


def query_name(kind: str, method: str) -> str:
    if kind == OPEN:
        return "reason/readings"
    return f"reason/science/{method}" if kind == SCIENCE else "reason/commonsense"


def query_parameters(reasoning: Reasoning, kind: str, graph: Row | None = None) -> Row:
    """A `graph` of an earlier format brings the weights that it was answered with."""
    method, paper = reasoning.method_for(kind), reasoning.preset == PAPER
    own = json.loads((graph or {}).get("weights", "{}")).get(method, {})
    weights = DEFAULTS[kind][method]._replace(**own)
    if paper:
        sharpness = PAPER_SHARPNESS.get((kind, method), weights.sharpness)
        weights = PAPER_WEIGHTS[kind]._replace(sharpness=sharpness)
    parameters: Row = {"method": method}
    parameters |= {s.identifiers["weight"]: 0.0 if paper else s.weight for s in SCORERS}
    for name, default in weights._asdict().items():
        given: Any = getattr(reasoning, name, None)
        value = default if given is None else given
        parameters[name] = list(map(float, value)) if name == "beta" else float(value)
    return parameters


def choice_rows(
    database: Database | Transaction,
    kind: str,
    graphs: Sequence[str],
    parameters: Row,
    paths: int = PATHS_SHOWN,
) -> dict[str, list[Row]]:
    """The rows of the kind's reasoning query, by graph."""
    by_graph = defaultdict(list)
    distinct = list(dict.fromkeys(graphs))
    query = query_name(kind, parameters["method"])
    for row in database.read(query, graphs=distinct, paths=paths, **parameters):
        by_graph[row["graph"]].append(row)
    return dict(by_graph)


def whole_rows(
    database: Database, kind: str, graphs: Sequence[Row], parameters: Row
) -> dict[str, list[Row]]:
    """`choice_rows` of these graphs, or a ChangedError if one was replaced meanwhile. A science
    graph is marked as embedded after its vectors are written, and loses that mark first."""
    keys = [graph["kg_key"] for graph in graphs]

    def states(stored: Iterable[Row]) -> set[tuple[str, int, bool]]:
        model = parameters.get("model")
        return {(g["kg_key"], g["built_at"], model in g.get("embedded_by", ())) for g in stored}

    def now() -> set[tuple[str, int, bool]]:
        return states(row["graph"] for row in database.read("read/graphs", keys=keys))

    whole = {(key, built, kind == SCIENCE) for key, built, _ in states(graphs)}
    if states(graphs) != whole:
        raise ChangedError("A question's graph keeps changing. Ask again.")
    with unchanged("A question's graph", whole, now):
        paths = limits.GRAPH_INFERENCES if kind == COMMONSENSE else PATHS_SHOWN
        return choice_rows(database, kind, keys, parameters, paths)


def level_paths(label: str, level: Row) -> list[Path]:
    return [
        Path(
            choice=label,
            score=path["score"],
            scores={name: s for name, s in sorted(path["scores"].items()) if s is not None},
            steps=tuple(Step(**step) for step in path["steps"]),
            share=path["share"],
        )
        for path in level["paths"]
    ]


def strongest_paths(row: Row) -> tuple[Path, ...]:
    """Those that weigh most in their level, which the query lists first."""
    by_rank = zip_longest(*(level_paths(row["label"], level) for level in row["levels"]))
    paths = [path for rank in by_rank for path in rank if path]
    # The direct path pays for no inference and would always come first, explaining nothing.
    shown = [path for path in paths if path.steps] or paths
    return tuple(sorted(shown[:PATHS_SHOWN], key=lambda path: -path.score))


def _reasons(winner: Row, rows: list[Row]) -> tuple[tuple[Path, ...], bool]:
    """The paths that put it ahead of the runner-up, and whether the direct one did most of that."""
    rival = max((row for row in rows if row is not winner), key=lambda row: row["score"])
    ours, theirs = (
        {path.steps: path for level in row["levels"] for path in level_paths(row["label"], level)}
        for row in (winner, rival)
    )
    if ours.keys() != theirs.keys():  # one is "all of the above", or its like
        return strongest_paths(winner), False
    leads = {steps: path.share - theirs[steps].share for steps, path in ours.items()}
    direct = leads.pop((), 0)
    ahead = sorted((steps for steps in leads if leads[steps] > 0), key=lambda s: -leads[s])
    paths = [ours[steps] for steps in ahead[:PATHS_SHOWN]]
    return tuple(paths or [ours[()]]), direct >= sum(leads.values())


def _rivals_paths(rows: list[Row]) -> tuple[Path, ...]:
    """The odd one out wins by what bears the others out: a path for each, cited if it can be."""
    rivals = sorted((row for row in rows if not row["best"]), key=lambda row: row["score"]) or rows
    plain = [row for row in rivals if "choices" not in row["levels"][0]["scorers"]] or rivals
    return tuple(
        max(strongest_paths(row), key=lambda path: any(step.source for step in path.steps))
        for row in plain[:PATHS_SHOWN]
    )


def _borne_out(paths: Sequence[Path], best: Row) -> bool:
    """Whether they cite the corpus, and a likely reading gives the answer or the judge, if it read
    that, found more for than against. If the corpus lacks a key word of the question, it must be
    plainly stated."""
    cited = [path.scores for path in paths if any(step.source for step in path.steps)]
    if best["negated"] or not cited:
        return bool(cited)
    if any(scores.get("readings", 0) >= _LIKELY for scores in cited):
        return True
    if any(path.get("missing") for level in best["levels"] for path in level["paths"]):
        return any(scores.get("text", 0) > 0 for scores in cited)
    return max((max(s["judge"], s.get("text", 0)) for s in cited if "judge" in s), default=1) > 0


def shown_paths(rows: list[Row]) -> tuple[Path, ...]:
    best = next(row for row in rows if row["best"])
    return _rivals_paths(rows) if best["negated"] else strongest_paths(best)


def to_result(rows: list[Row], question: Asked, kind: str, method: str) -> Result:
    best = [row for row in rows if row["best"]]
    negated = best[0]["negated"]
    paths, direct_decided = shown_paths(rows), False
    if kind == COMMONSENSE and not negated:
        paths, direct_decided = _reasons(best[0], rows)
    first, second, *_ = sorted([0.0, *(row["probability"] for row in rows)], reverse=True)
    unsupported = kind == SCIENCE and not _borne_out(paths, best[0])
    return Result(
        id=question.id,
        kind=kind,
        method=method,
        answer=best[0]["label"],
        tied=tuple(row["label"] for row in best) if len(best) > 1 else (),
        weak=first < max(_LIKELY, _CLEAR_LEAD * second) or unsupported,
        choices=tuple(Choice(r["label"], r["text"], r["score"], r["probability"]) for r in rows),
        paths=paths,
        question=question.question,
        context=question.context,
        gold=question.gold,
        negated=negated,
        direct_decided=direct_decided,
        silent=unsupported and method not in _WITHOUT_CORPUS,
    )
