"""Reads science graphs from the store, embeds their nodes, and writes the vectors back."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import torch
from torch import Tensor

from kgstore.core.background import Background
from kgstore.core.streams import batched
from kgstore.models.batching import Budget
from kgstore.models.encoder import using_encoder
from kgstore.models.hardware import pick_device
from kgstore.models.pool import POOL, Loadable
from kgstore.science.kg2 import source
from kgstore.science.kg2.batch import Batch
from kgstore.science.kg2.features import Features, featurize
from kgstore.science.kg2.network import Network
from kgstore.store.database import Database
from kgstore.store.embeddings import unindexed_predicates, write_embeddings
from kgstore.store.science import build_times, read_graphs
from kgstore.values.options import SCORING, ScienceOptions
from kgstore.values.science import Embedding, StoredGraph

_QUESTIONS_AT_ONCE = 16
_NEAREST_KEPT = 5
_SIDES = ("hypothesis", "support")


@torch.no_grad()
def embed(
    database: Database,
    options: ScienceOptions,
    keys: Sequence[str],
    writer: Background,
    *,
    only: bool = False,
) -> None:
    """`writer` stores the vectors while the caller goes on. `only` drops other weights' vectors."""
    built = build_times(database, keys)
    if not (graphs := read_graphs(database, keys)):
        return
    model, file = source.model_name(options.weights), source.weights_file(options.weights)
    device = torch.device(pick_device(options.device))
    kg2 = Loadable((model, device), lambda: Network.load(file).to(device), lambda: 0)
    with using_encoder(options) as encoder, POOL.using(kg2) as network:
        features = featurize(graphs, encoder)
        vectors = Budget(_QUESTIONS_AT_ONCE, device).spend(
            partial(_vectors, network, encoder.piece_vectors, features)
        )
        blank = network.blank_vector().tolist()
    embeddings = {
        graph.key: list(_embeddings(graph, arrays, own, blank))
        for graph, arrays, own in zip(graphs, features, vectors, strict=True)
    }
    indexed: dict[str, list[float]] = {}
    writer.wait()
    if scoring := options.vectors == SCORING:
        embeddings = {key: list(_for_scoring(own)) for key, own in embeddings.items()}
    else:
        keys = sorted(
            {e.node for own in embeddings.values() for e in own if e.label == "Predicate"}
        )
        indexed = _meanings(database, options, keys)
    write = partial(write_embeddings, database, model, built, embeddings, indexed)
    writer.run(partial(write, only=only, scoring=scoring))


def _for_scoring(embeddings: Sequence[Embedding]) -> Iterator[Embedding]:
    """A choice is scored by its supports' nearest tuple, and explained by the nearest few."""
    tuples = defaultdict(list)
    for embedding in (e for e in embeddings if e.label != "Term"):
        tuples[embedding.hypothesis, embedding.side].append(embedding)
    for (hypothesis, side), found in tuples.items():
        if side == "support":
            own = tuples.get((hypothesis, "hypothesis"), [])
            cosines = (_units(found) @ _units(own).T).amax(1).tolist() if own else [0] * len(found)
            ranked = sorted(zip(cosines, found, strict=True), key=lambda c: (-c[0], c[1].node))
            found = [embedding for _, embedding in ranked[:_NEAREST_KEPT]]
        yield from found


def _units(embeddings: Sequence[Embedding]) -> Tensor:
    return torch.nn.functional.normalize(torch.tensor([e.vector for e in embeddings]))


def _meanings(
    database: Database, options: ScienceOptions, keys: list[str]
) -> dict[str, list[float]]:
    """KG²'s vectors depend on the question. The index needs one that depends on the tuple alone."""
    tuples = unindexed_predicates(database, keys)
    with using_encoder(options) as encoder:
        return dict(zip(tuples, encoder.encode_tuples(list(tuples.values())).tolist(), strict=True))


def _vectors(
    network: Network, pieces: Tensor, features: list[Features], at_once: int
) -> list[list[list[float]]]:
    """For each graph, a vector for each of its nodes."""
    return [
        own.tolist()
        for some in batched(features, at_once)
        for own in network(Batch.of(some, pieces.device), pieces).split([len(f.keys) for f in some])
    ]


def _embeddings(
    graph: StoredGraph, features: Features, vectors: list[list[float]], blank: list[float]
) -> Iterator[Embedding]:
    for key, (choice, side, is_predicate), vector in zip(
        features.keys, features.nodes, vectors, strict=True
    ):
        label = "Predicate" if is_predicate else "Term"
        yield Embedding(graph.hypotheses[choice].key, _SIDES[side], label, key, vector)
    yield from (Embedding(h.key, "blank", "Hypothesis", h.key, blank) for h in graph.hypotheses)
