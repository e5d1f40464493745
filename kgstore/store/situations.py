"""Storing graphs that have no question, and tying those of a corpus's passages to it."""

from collections.abc import Iterable, Mapping, Sequence

from kgstore.store.commonsense import Made, graph_row
from kgstore.store.corpus import Corpus, backend
from kgstore.store.database import Database, Transaction
from kgstore.store.entities import Home
from kgstore.store.settings import Settings
from kgstore.values.documents import StoredPassage
from kgstore.values.results import Inferred, Step


def held(database: Database, keys: Iterable[str]) -> set[str]:
    return {row["key"] for row in database.read("read/graphs", keys=list(keys))}


def write(
    database: Database,
    settings: Settings,
    graphs: Mapping[str, Made],
    passages: Mapping[str, StoredPassage],
    precision: str,
    corpus: str,
) -> None:
    """Both are by their situation's key. A passage that has left its corpus gets no graph."""
    home = Home(corpus, backend(database))
    rows = {key: graph_row(settings, key, made, precision, home) for key, made in graphs.items()}

    def write_all(transaction: Transaction) -> None:
        there = {row["key"] for row in transaction.run("read/held_passages", keys=list(passages))}
        kept = {key: row for key, row in rows.items() if key in there or key not in passages}
        transaction.run("write/commonsense", graphs=list(kept.values()))
        if cited := [
            {"graph": kept[key]["graph"]["kg_key"], "passage": key} for key in there & kept.keys()
        ]:
            transaction.run("write/situation_sources", rows=cited, corpus=corpus)

    if rows:
        database.transact(write_all)


def link(database: Database, corpus: Corpus, graphs: Sequence[str]) -> None:
    """Tie the inferences of passages to the entities that those passages now mention."""
    database.write("write/situation_entities", graphs=list(graphs), version=corpus.version)


def read_inferences(database: Database, keys: Sequence[str]) -> dict[str, list[Inferred]]:
    """Of those graphs that are stored."""
    return {
        row["key"]: [
            Inferred(
                tuple(Step(**step) for step in found["steps"]), found["score"], found["critic"]
            )
            for found in row["inferences"]
        ]
        for row in database.read("read/inferences", keys=list(dict.fromkeys(keys)))
    }
