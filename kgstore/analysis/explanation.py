"""Why a stored question got its answer: the reasoning query's own rows, arranged for reading."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from kgstore.commonsense.config import SITUATION
from kgstore.core import limits
from kgstore.core.errors import ChangedError, InputError
from kgstore.core.progress import log
from kgstore.pipeline.pipeline import Pipeline
from kgstore.store.catalog import Entry, entries
from kgstore.store.database import Database
from kgstore.store.queries import cypher
from kgstore.store.readings import stored_question
from kgstore.store.reasoning import choice_rows, level_paths, query_name, to_result
from kgstore.values.display import html
from kgstore.values.options import OPEN, SCIENCE, Reasoning
from kgstore.values.replies import Reply
from kgstore.values.results import Path, Result, Step


@dataclass(frozen=True)
class Level:
    choice: str
    level: int
    share: float
    """What it adds to the choice's score. Its paths' shares add up to this."""
    scorers: dict[str, float]
    """The same share, by scorer."""
    paths: tuple[Path, ...]


@dataclass(frozen=True)
class Difference:
    steps: tuple[Step, ...]
    lead: float
    """How much more this evidence adds to the winner than to the runner-up."""


@dataclass(frozen=True)
class Explanation:
    result: Result
    graph: str
    levels: tuple[Level, ...]
    runner_up: str
    margin: float
    differences: tuple[Difference, ...]
    """Largest first. Their leads add up to the margin."""
    scorer_leads: dict[str, float]
    """The margin, by scorer."""
    query: str
    parameters: dict[str, Any]
    stale: bool = False
    """The corpus has changed since, so today's answer may be another."""
    reply: Reply | None = None
    """Of an open question: what `ask` gives from this graph, with an excerpt's quotes."""

    def _repr_html_(self) -> str:
        return html("explanation", self)


def explain(
    database: Database, pipeline: Pipeline, entry: Entry, reasoning: Reasoning
) -> Explanation:
    id = entry.id
    if entry.kind == SITUATION:
        raise InputError(f"{id} is a situation with no question. `kgstore infer` shows it.")
    if entry.stale:
        log.warning(
            "This graph is stale: its corpus has changed since it was built. "
            "`kgstore %s` brings it up to date.",
            "ask" if entry.kind == OPEN else "answer",
        )
    stored = next((row["graph"] for row in database.read("read/graphs", keys=[entry.graph])), None)
    parameters = pipeline.reasoner(entry.kind).parameters(reasoning, stored)
    if entry.kind == SCIENCE and parameters["method"] != "ir":
        if not entry.embedded_by:
            raise InputError(f"The graph of {id} has no vectors yet. Run `kgstore embed`.")
        if parameters["model"] not in entry.embedded_by:
            parameters["model"] = entry.embedded_by[-1]
            log.warning(
                "Using the stored vectors of %s, which are other weights.", parameters["model"]
            )
    paths = limits.GRAPH_INFERENCES
    rows = choice_rows(database, entry.kind, [entry.graph], parameters, paths).get(entry.graph)
    if not rows or not stored:
        raise ChangedError(f"The graph of {id} keeps changing. Run the command again.")
    result = to_result(rows, entry, entry.kind, parameters["method"])
    reply = None
    if entry.kind == OPEN:
        question = replace(stored_question(database, entry.graph), id=id)
        reply = pipeline.asking.reply_of(database, question, stored, reasoning)
    levels = tuple(
        Level(
            row["label"],
            level["level"],
            level["share"],
            {n: s for n, s in sorted(level["scorers"].items()) if abs(s) > 1e-9},
            tuple(level_paths(row["label"], level)),
        )
        for row in rows
        for level in row["levels"]
    )
    ranked = sorted(result.choices, key=lambda c: (c.label != result.answer, -c.score))
    winner, runner_up = ranked[0], ranked[:2][-1]  # "no sure answer" may be the only choice
    leads: dict[tuple[Step, ...], float] = defaultdict(float)
    scorer_leads: dict[str, float] = defaultdict(float)
    for level in levels:
        if sign := (level.choice == winner.label) - (level.choice == runner_up.label):
            for scorer, share in level.scorers.items():
                scorer_leads[scorer] += sign * share
            for path in level.paths:
                if path.share:
                    leads[path.steps] += sign * path.share
    return Explanation(
        result=result,
        graph=entry.graph,
        levels=levels,
        runner_up=runner_up.label,
        margin=winner.score - runner_up.score,
        differences=tuple(Difference(*p) for p in sorted(leads.items(), key=lambda p: -abs(p[1]))),
        scorer_leads={name: lead for name, lead in scorer_leads.items() if abs(lead) > 1e-9},
        query=cypher(query_name(entry.kind, parameters["method"])),
        parameters={"graphs": [entry.graph], "paths": paths, **parameters},
        stale=entry.stale,
        reply=reply,
    )


def pick_graph(
    database: Database, pipeline: Pipeline, id: str, among: Sequence[Entry] = ()
) -> Entry:
    """The newest of the graphs that these options would answer from; failing that, the newest."""
    found = among or entries(database, [id])
    rows = {
        r["key"]: r["graph"] for r in database.read("read/graphs", keys=[e.graph for e in found])
    }
    fitting = [
        entry
        for entry in found
        if entry.kind != SITUATION and pipeline.reasoner(entry.kind).pick([rows[entry.graph]])
    ]
    ours = (
        entry for entry in fitting if entry.settings == pipeline.reasoner(entry.kind).settings.key
    )
    entry = next(ours, (fitting or found)[0])
    if others := [other.graph for other in found if other != entry]:
        log.warning(
            "%s has %d graphs, and this is %s. For another, give its key in place of the id: %s",
            *(id, len(found), entry.graph, ", ".join(others[:5])),
        )
    return entry
