"""Converting BERT, RoBERTa and DeBERTa-v3 for ONNX Runtime.

The graph is written here, not traced: that takes seconds, uses the fused operators, and computes
DeBERTa's position vectors once.
"""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from onnx import TensorProto
from torch import Tensor

from kgstore.models.engines import in_onnx
from kgstore.models.engines.graph import Graph
from kgstore.models.engines.in_torch import TorchEngine
from kgstore.models.int8 import BLOCK, suits

_INPUTS = {"pieces": TensorProto.FLOAT16, "types": TensorProto.INT64, "mask": TensorProto.INT64}
_ENCODER_BLOCK = 16  # it is narrow, so rotating by full blocks would take a tenth of its time


@torch.no_grad()
def convert(engine: TorchEngine, folder: Path) -> None:
    network = engine.network.requires_grad_(False)
    graph = Graph(_INPUTS, _ENCODER_BLOCK if engine.task == "meaning" else BLOCK)
    base, length = network.base_model, graph("Shape", "mask", start=1)
    states = _embedded(graph, base.embeddings, length)
    mask = graph("Cast", "mask", to=TensorProto.INT32)
    is_deberta = network.config.model_type == "deberta-v2"
    distances = _distances(graph, base.encoder, network.config, length) if is_deberta else None
    for layer in base.encoder.layer:
        # A label is read from the first token, so the last layer needs no other.
        first_only = engine.task == "labels" and layer is base.encoder.layer[-1]
        states = _layer(graph, layer, states, mask, distances, first_only)
    graph.save(_output(graph, engine, states), folder / in_onnx.GRAPH)
    np.save(folder / in_onnx.PIECES, engine.pieces().astype(np.float16))
    engine.tokenizer.save(str(folder / in_onnx.TOKENIZER), pretty=False)
    (folder / in_onnx.TRAITS).write_text(json.dumps(engine.traits._asdict()), encoding="utf-8")


def _embedded(graph: Graph, embeddings: Any, length: str) -> str:
    states = graph("Cast", "pieces", to=TensorProto.FLOAT)
    if positions := embeddings.position_embeddings:
        # RoBERTa counts from after its padding token's number.
        first = 0 if positions.padding_idx is None else positions.padding_idx + 1
        states = graph("Add", states, graph("Slice", positions.weight[first:], [0], length))
    if types := embeddings.token_type_embeddings:
        states = graph("Add", states, graph("Gather", types.weight, "types"))
    return _normed(graph, states, embeddings)


class _Distances(NamedTuple):
    """DeBERTa scores 512 distances for each token. A short text has few, and gets just those."""

    vectors: Tensor
    near: tuple[str, str]
    """Where those begin and end."""
    of_queries: str
    of_keys: str
    """For each pair of tokens, the place of its distance among all the tokens' scores."""
    shape: str
    """Of the pairs' scores: (text, head, token, token)."""


def _distances(graph: Graph, encoder: Any, config: Any, length: str) -> _Distances:
    vectors = encoder.get_rel_embedding()
    middle = len(vectors) // 2
    reach = graph("Min", length, [middle])
    width = graph("Mul", reach, 2)
    every = encoder.get_rel_pos(torch.empty(config.max_position_embeddings, 1))[0]
    pairs = graph(
        "Slice", every.clamp(-middle, middle - 1), [0, 0], graph("Concat", length, length, axis=0)
    )
    places = graph("Add", pairs, reach)
    rows = graph("Mul", graph("Slice", torch.arange(len(every)), [0], length), width)
    outer = graph("Shape", "mask", end=1), [config.num_attention_heads]

    def flat(offsets: str) -> str:
        own = graph("Reshape", graph("Add", places, offsets), [-1])
        return graph("Expand", own, graph("Concat", *outer, [1], axis=0))

    return _Distances(
        vectors,
        (graph("Sub", [middle], reach), graph("Add", [middle], reach)),
        flat(graph("Unsqueeze", rows, [1])),
        flat(rows),
        graph("Concat", *outer, length, length, axis=0),
    )


def _layer(
    graph: Graph, layer: Any, states: str, mask: str, distances: _Distances | None, first_only: bool
) -> str:
    attention, mixing = layer.attention.self, layer.attention.output
    names = ("query_proj", "key_proj", "value_proj") if distances else ("query", "key", "value")
    query, key, value = (getattr(attention, name) for name in names)
    heads, features = attention.num_attention_heads, attention.attention_head_size
    # Attention only averages values, so rotating them here rotates its output for nothing.
    is_rotated = suits(mixing.dense.weight.shape) and features % graph.block == 0
    value_weight, value_bias = (
        graph.with_rotated_output(value) if is_rotated else (value.weight, value.bias)
    )
    queries, keys, values = graph.products(states, query.weight, key.weight, value_weight)
    scale, by_distance = (features * (3 if distances else 1)) ** -0.5, ""
    if distances:

        def scores(own: str, bias: Tensor, other: Any, places: str) -> str:
            table = scale * other(distances.vectors).view(-1, heads, features).transpose(0, 1)
            split = graph("Reshape", graph("Add", own, bias), [0, 0, heads, features])
            near = graph("Slice", table, *distances.near, [1])
            by_head = graph("Transpose", split, perm=[0, 2, 1, 3])
            each = graph("FusedMatMul", by_head, near, transB=1)
            return graph("GatherElements", graph("Reshape", each, [0, 0, -1]), places, axis=2)

        by_distance = graph(
            "Add",
            scores(queries, query.bias, key, distances.of_queries),
            scores(keys, key.bias, query, distances.of_keys),
        )
        by_distance = graph("Reshape", by_distance, distances.shape)
    biases = torch.cat([query.bias, key.bias, value_bias])
    inputs = queries, keys, values, biases, mask, by_distance
    attended = graph("MultiHeadAttention", *inputs, num_heads=heads, scale=scale)
    if first_only:
        attended, states = (graph("Gather", each, [0], axis=1) for each in (attended, states))
    states = _added(graph, mixing, attended, states, is_rotated)
    widening = layer.intermediate.dense
    wide = graph("BiasGelu", *graph.products(states, widening.weight), widening.bias)
    return _added(graph, layer.output, wide, states)


def _added(graph: Graph, block: Any, inputs: str, states: str, is_rotated: bool = False) -> str:
    (product,) = graph.products(inputs, block.dense.weight, is_rotated=is_rotated)
    return _normed(graph, graph("Add", graph("Add", product, block.dense.bias), states), block)


def _normed(graph: Graph, states: str, block: Any) -> str:
    norm = block.LayerNorm
    return graph("LayerNormalization", states, norm.weight, norm.bias, epsilon=norm.eps)


def _output(graph: Graph, engine: TorchEngine, states: str) -> str:
    network = engine.network
    if engine.task == "spans":
        return graph.linear(states, network.qa_outputs)
    if engine.task == "meaning":
        mask = graph("Unsqueeze", graph("Cast", "mask", to=TensorProto.FLOAT), [1])
        return graph("Flatten", graph("MatMul", mask, states))
    if network.config.model_type == "roberta":
        pooling, activation, last = network.classifier.dense, "Tanh", network.classifier.out_proj
    elif network.config.model_type == "bert":
        pooling, activation, last = network.base_model.pooler.dense, "Tanh", network.classifier
    else:
        pooling, activation, last = network.pooler.dense, "Gelu", network.classifier
    return graph.linear(graph(activation, graph.linear(graph("Flatten", states), pooling)), last)
