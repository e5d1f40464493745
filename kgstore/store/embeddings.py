"""Storing the vectors that KG² computes."""

from collections.abc import Mapping, Sequence

from kgstore.store.database import Database, Row, Transaction
from kgstore.values.science import Embedding


def lacks_vectors(graph: Row, model: str, *, scoring: bool) -> bool:
    """With `scoring`, those for scoring are enough."""
    is_sparse = model in (graph.get("scoring_only") or ())
    return model not in (graph.get("embedded_by") or ()) or (is_sparse and not scoring)


def science_graphs(database: Database) -> list[Row]:
    """Each one's `key`, `embedded_by` and `scoring_only`."""
    return database.read("read/science_keys")


def unindexed_predicates(database: Database, keys: Sequence[str]) -> dict[str, str]:
    """The tuples of those predicates that are not in the vector index yet."""
    rows = database.read("read/unindexed_predicates", keys=keys)
    return {row["key"]: row["tuple"] for row in rows}


def write_embeddings(
    database: Database,
    model: str,
    built: Mapping[str, int],
    embeddings: Mapping[str, Sequence[Embedding]],
    predicate_vectors: Mapping[str, list[float]],
    *,
    only: bool = False,
    scoring: bool = False,
) -> None:
    """Give graphs this model's vectors; with `only`, drop other models' too. One that has been
    replaced since it was `built` is left to whoever replaced it."""

    def unchanged(transaction: Transaction) -> list[Row]:
        graphs = [row["graph"] for row in transaction.run("read/graphs", keys=list(embeddings))]
        return [graph for graph in graphs if graph["built_at"] == built.get(graph["kg_key"])]

    def write(transaction: Transaction) -> list[str]:
        graphs = unchanged(transaction)
        lacking = [g["kg_key"] for g in graphs if lacks_vectors(g, model, scoring=scoring)]
        keys = [graph["kg_key"] for graph in graphs] if only else lacking
        transaction.run(
            "write/clear_embeddings", keys=keys, lacking=lacking, model=model, only=only
        )
        rows = _sides([embedding for key in lacking for embedding in embeddings[key]])
        transaction.run("write/embeddings", rows=rows, model=model)
        transaction.run("write/predicate_vectors", rows=list(predicate_vectors.items()))
        return lacking

    def mark(transaction: Transaction) -> None:
        keys = [graph["kg_key"] for graph in unchanged(transaction) if graph["kg_key"] in written]
        transaction.run("write/embedded", keys=keys, model=model, scoring=scoring)

    written = database.transact(write)
    database.transact(mark)  # apart, so that whoever sees the mark sees all the vectors


def _sides(embeddings: Sequence[Embedding]) -> list[Row]:
    sides: dict[tuple[str, str], Row] = {}
    for hypothesis, side, label, node, vector in embeddings:
        row = sides.setdefault((hypothesis, side), {"hypothesis": hypothesis, "side": side})
        row.setdefault(label, []).append((node, vector))
    return list(sides.values())
