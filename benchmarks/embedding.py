"""KG² on a batch, beside one graph at a time. Needs no Neo4j and no network.

python benchmarks/embedding.py graphs.jsonl [cpu|cuda]

The file comes from `kgstore export`. The text encoder's vectors are made beforehand, by a random
model, so that KG²'s own network is what is timed.
"""

import sys
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np
import torch

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from kgstore.core.streams import batched
from kgstore.models.encoder import TextEncoder
from kgstore.models.engines.in_torch import TorchEngine
from kgstore.models.hardware import pick_device
from kgstore.science.kg2 import source
from kgstore.science.kg2.batch import Batch
from kgstore.science.kg2.features import Features, featurize
from kgstore.science.kg2.network import Network

import exported
import tiny_models
from harness import peak_gb, seconds


def separated(question: Features) -> list[Features]:
    """Each hypothesis graph and each support graph."""
    graphs = []
    for choice, side in sorted({(choice, side) for choice, side, _ in question.nodes}):
        inside = (question.nodes[:, 0] == choice) & (question.nodes[:, 1] == side)
        edges = question.edges[inside[question.edges[:, 0]]] - np.array([1, 1, 0]) * inside.argmax()
        arrays = {
            name: getattr(question, name)[inside]
            for name in ("nodes", "pieces", "marks", "context")
        }
        graphs.append(replace(question, edges=edges, **arrays))
    return graphs


@torch.inference_mode()
def embed(graphs: list[Features], at_once: int) -> torch.Tensor:
    batches = (Batch.of(some, torch.device(device)) for some in batched(graphs, at_once))
    return torch.cat([network(batch, encoder.piece_vectors).cpu() for batch in batches])


device = pick_device(*sys.argv[2:])
bert, tokenizer = tiny_models.build("bert")
encoder = TextEncoder(TorchEngine(bert.to(device), tokenizer, "meaning"), device)
network = Network.load(source.weights_file(None)).to(device)
questions = featurize(exported.science_graphs(sys.argv[1]), encoder)
singles = [graph for question in questions for graph in separated(question)]
ways = {"a batch": (questions, 16), "by question": (questions, 1), "by graph": (singles, 1)}
assert embed(questions, 16).allclose(embed(singles, 1), atol=1e-3)
times = {name: median(seconds(embed, *way) for _ in range(5)) for name, way in ways.items()}
print(f"{len(questions)} questions, {len(singles)} graphs, on {device}")
for name, taken in times.items():
    each, ratio = 1000 * taken / len(questions), taken / times["a batch"]
    print(f"{name}: {each:.1f} ms a question, {ratio:.1f}x")
print(f"peak {peak_gb():.1f} GB")
