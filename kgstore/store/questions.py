"""Storing questions, and finding their graphs."""

from collections.abc import Sequence

from kgstore.core.errors import ChangedError
from kgstore.store.combinations import covered
from kgstore.store.database import Database, Row, Transaction
from kgstore.values.question import Question


def write_questions(transaction: Transaction, questions: Sequence[Question]) -> None:
    rows = [
        {
            "key": question.key,
            "gold": question.gold,
            "properties": {
                "id": question.id,
                "text": question.question,
                "context": question.context or None,
            },
            "choices": [
                {
                    "kg_key": f"{question.key}.{n}",
                    "position": n,
                    "label": label,
                    "text": text,
                    "covers": covers,
                }
                for n, (label, text, covers) in enumerate(
                    zip(question.labels, question.choices, _covers(question), strict=True)
                )
            ],
        }
        for question in questions
    ]
    transaction.run("write/questions", questions=rows)


def stored_graphs(database: Database, questions: Sequence[Question]) -> dict[str, list[Row]]:
    """The properties of each question's graphs, newest first, by the question's key. It also
    brings the stored questions up to date, as with a new gold label."""
    latest = {question.key: question for question in sorted(questions, key=lambda q: bool(q.gold))}
    rows = database.read("read/question_graphs", keys=list(latest))
    if outdated := [
        question
        for row in rows
        for question in [latest[row["key"]]]
        if question.gold not in (None, row["gold"]) or _covers(question) != row["covers"]
    ]:
        database.transact(lambda transaction: write_questions(transaction, outdated))
    return {key: [] for key in latest} | {row["key"]: row["graphs"] for row in rows}


def _covers(question: Question) -> list[list[str] | None]:
    found = covered(question.labels, question.choices)
    return [None if labels is None else list(labels) for labels in found]


def stored_question(database: Database, graph: str) -> Question:
    """The one with choices that has this graph."""
    for row in database.read("read/question", graph=graph):
        return Question(**row)
    raise ChangedError("The question keeps being deleted. Ask it again.")
