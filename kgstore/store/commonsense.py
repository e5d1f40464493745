"""Storing commonsense graphs."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kgstore.store.corpus import backend
from kgstore.store.database import Database, Row, Transaction
from kgstore.store.entities import Home
from kgstore.store.questions import write_questions
from kgstore.store.settings import Settings
from kgstore.values.commonsense import CommonsenseGraph, Generated, Inference
from kgstore.values.question import Question
from kgstore.values.relations import RELATIONS
from kgstore.values.weights import SCORERS


class Made(NamedTuple):
    graph: CommonsenseGraph
    story: str | None = None
    """The key by which other graphs find what was generated for this one."""
    entities: Mapping[str, str] = {}
    """For the subjects of its inferences, the form of the entity that each would be."""


def write_graphs(
    database: Database,
    settings: Settings,
    questions: Sequence[Question],
    graphs: Sequence[Made],
    precision: str | None = None,
    corpus: str = "default",
) -> None:
    """One transaction for them all. A graph that is there stays."""
    home = Home(corpus, backend(database))
    rows = [
        graph_row(settings, question.key, made, precision, home)
        for question, made in zip(questions, graphs, strict=True)
    ]

    def write(transaction: Transaction) -> None:
        write_questions(transaction, questions)
        transaction.run("write/commonsense", graphs=rows)

    database.transact(write)


def read_generated(database: Database, stories: Sequence[str]) -> Generated:
    rows = database.read("read/generated", stories=list(stories))
    return {key: found for row in rows for key, found in json.loads(row["generated"]).items()}


def read_graphs(database: Database, keys: Sequence[str]) -> dict[str, CommonsenseGraph]:
    """Questions' graphs, as they were written."""
    rows = database.read("read/commonsense", keys=list(keys)) if keys else []
    return {row["key"]: _graph(row["graph"], row["nodes"], row["generated"]) for row in rows}


def _graph(properties: Row, nodes: list[Row], generated: str | None) -> CommonsenseGraph:
    scores = [node.pop("scores") for node in nodes]
    context, *inferences = nodes
    return CommonsenseGraph(
        context=context["text"],
        subject=properties["subject"],
        relation=properties.get("relation"),
        inferences=tuple(Inference(**node) for node in inferences),
        logps=tuple(tuple(edge["logp"] for edge in edges) for edges in scores),
        priors=tuple(edge["prior"] for edge in scores[0]),
        verdicts={
            scorer.name: {
                place: tuple(edge[stored_as] for edge in edges)
                for place, edges in enumerate(scores)
                if stored_as in edges[0]
            }
            for scorer in SCORERS
            for stored_as in [scorer.identifiers["property"]]
        },
        negated=properties.get("negated", False),
        lengths=tuple(edge["tokens"] for edge in scores[0] if "tokens" in edge),
        generated=json.loads(generated or "{}"),
    )


def graph_row(
    settings: Settings, subject_key: str, made: Made, precision: str | None, home: Home
) -> Row:
    key, graph = settings.graph_key(subject_key), made.graph
    return {
        "question": subject_key,
        "graph": {
            **settings.graph_properties(subject_key, precision),
            "relation": graph.relation,
            "subject": graph.subject,
            "negated": graph.negated,
        },
        "context": {
            "kg_key": f"{key}.0",
            "text": graph.context,
            "story": made.story,
            "generated": json.dumps(graph.generated, sort_keys=True) if made.story else None,
        },
        "inferences": [
            {
                "parent": inference.parent,
                "edge": RELATIONS[inference.relation].edge,
                "scores": {
                    "score": inference.score,
                    "critic": inference.critic,
                    "flaw": inference.flaw,
                },
                "entity": (form := made.entities.get(inference.subject or "")) and home.key(form),
                "properties": {
                    "kg_key": f"{key}.{place}",
                    "text": inference.text,
                    "tail": inference.tail,
                    "relation": inference.relation,
                    "level": inference.level,
                    "subject": inference.subject,
                    "sentence": inference.sentence,
                    "event": inference.event,
                    "settings": settings.key,
                },
            }
            for place, inference in enumerate(graph.inferences, 1)
        ],
        "scores": [
            [_scores(graph, place, choice) for choice in range(len(graph.priors))]
            for place in range(len(graph.logps))
        ],
    }


def _scores(graph: CommonsenseGraph, place: int, choice: int) -> Row:
    verdicts = {
        scorer.identifiers["property"]: judged[choice]
        for scorer in SCORERS
        if (judged := graph.verdicts.get(scorer.name, {}).get(place))
    }
    tokens = {"tokens": graph.lengths[choice]} if graph.lengths else {}
    return {"logp": graph.logps[place][choice], "prior": graph.priors[choice]} | tokens | verdicts
