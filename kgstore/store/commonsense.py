"""Storing commonsense graphs."""

from collections.abc import Sequence

from kgstore.commonsense.graph import CommonsenseGraph
from kgstore.commonsense.relations import RELATIONS
from kgstore.questions.question import Question
from kgstore.settings import Settings
from kgstore.store.database import Database, Row, Transaction
from kgstore.store.questions import write_questions


def write_graphs(
    database: Database,
    settings: Settings,
    questions: Sequence[Question],
    graphs: Sequence[CommonsenseGraph],
) -> None:
    """One transaction for them all. A graph that is already there stays as it is."""
    rows = [_row(settings, q.key, graph) for q, graph in zip(questions, graphs, strict=True)]

    def write(transaction: Transaction) -> None:
        write_questions(transaction, questions)
        transaction.run("write/commonsense", graphs=rows)

    database.transact(write)


def _row(settings: Settings, subject_key: str, graph: CommonsenseGraph) -> Row:
    key = settings.graph_key(subject_key)
    return {
        "question": subject_key,
        "graph": {
            **settings.graph_properties(subject_key),
            "relation": graph.relation,
            "subject": graph.subject,
        },
        "context": {"kg_key": f"{key}.0", "text": graph.context},
        "inferences": [
            {
                "parent": inference.parent,
                "edge": RELATIONS[inference.relation].edge,
                "score": inference.score,
                "properties": {
                    "kg_key": f"{key}.{place}",
                    "text": inference.text,
                    "tail": inference.tail,
                    "relation": inference.relation,
                    "level": inference.level,
                    "settings": settings.key,
                },
            }
            for place, inference in enumerate(graph.inferences, 1)
        ],
        "logps": graph.logps,
        "priors": graph.priors,
    }
