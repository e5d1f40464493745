"""Deleting, without leaving orphans and without taking what others share."""

from collections.abc import Collection, Sequence

from kgstore.store.database import Transaction
from kgstore.store.entities import remove_links


def delete_graphs(transaction: Transaction, keys: Sequence[str]) -> tuple[set[str], set[str]]:
    """Returns the sentences and terms that they used, which the caller must prune."""
    rows = transaction.run("write/delete_graphs", keys=keys) if keys else []
    return {k for row in rows for k in row["sentences"]}, {k for row in rows for k in row["terms"]}


def prune(
    transaction: Transaction,
    sentences: Collection[str],
    terms: Collection[str] = (),
    passages: Collection[str] = (),
) -> None:
    """Delete those of these that nothing uses any more, and the entities that only they support.
    A sentence that a graph still cites stays, but mentions nothing."""
    if not (sentences or terms or passages):
        return
    (gone,) = transaction.run("read/released", passages=list(passages), sentences=list(sentences))
    if gone["passages"] or gone["sentences"]:
        remove_links(transaction, gone["passages"], gone["sentences"])
        transaction.run("write/delete_passages", keys=gone["passages"])
    rows = transaction.run("write/prune_sentences", keys=list(sentences)) if sentences else []
    if candidates := {*terms, *(key for row in rows for key in row["terms"])}:
        transaction.run("write/prune_terms", keys=list(candidates))
