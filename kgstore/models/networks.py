"""Loading a network with its adapter, in the precision that it will run in."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import peft
import torch
import transformers
from peft.tuners.tuners_utils import BaseTunerLayer
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from kgstore.models.hardware import Hardware
from kgstore.models.int8 import Int8Linear, SharedInputs, suits


class Network(NamedTuple):
    module: Any
    head: Tensor | None
    """The weight of a language model's output layer, in floats."""


def quantized(network: nn.Module) -> nn.Module:
    """With its wide linear layers replaced. It can no longer be trained."""
    inputs = SharedInputs()
    for name in [n for n, layer in network.named_modules() if type(layer) in (nn.Linear, Conv1D)]:
        layer = network.get_submodule(name)
        weight: Tensor = layer.get_parameter("weight")
        weight = weight.T if isinstance(layer, Conv1D) else weight
        if suits(weight.shape):
            bias = dict(layer.named_parameters()).get("bias")
            network.set_submodule(name, Int8Linear(weight, bias, inputs))
    return network


@torch.no_grad()
def load_network(
    kind: Any,
    folder: Path,
    adapter: Path | None,
    hardware: Hardware,
    *,
    int8: bool,
    in_int8: Callable[[nn.Module], nn.Module] = quantized,
) -> Network:
    """`kind` is one of transformers' auto classes. `in_int8` gives what stands for a layer."""
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    # In the checkpoint's own type, the weights are a mapping of its file, and not yet a copy.
    network = kind.from_pretrained(folder, dtype="auto" if int8 else hardware.dtype)
    saved_dtype = network.dtype
    adapted = peft.PeftModel.from_pretrained(network, adapter) if adapter else None
    if int8:
        _quantize_layers(network, hardware.dtype, in_int8)
        _copy_weights(network, hardware.dtype)  # which lets go of the mapping
    if adapted:
        network = adapted.merge_and_unload()
    head = getattr(network.get_output_embeddings(), "weight", None)
    network.to(hardware.device).eval()
    if int8:
        quantized(network)
        _halve(network.get_input_embeddings(), saved_dtype)
    return Network(network, head)


def _quantize_layers(
    network: Any, dtype: torch.dtype, in_int8: Callable[[nn.Module], nn.Module]
) -> None:
    """One at a time: all of them in fp32 would take four times the finished model."""
    stack = next(part for part in network.modules() if isinstance(part, nn.ModuleList))
    for place, layer in enumerate(stack):
        _copy_weights(layer, torch.float32)
        for name, part in list(layer.named_modules()):
            if isinstance(part, BaseTunerLayer):
                part.merge()
                layer.set_submodule(name, part.get_base_layer())
        stack[place] = in_int8(layer.to(dtype))


def _copy_weights(module: nn.Module, dtype: torch.dtype) -> None:
    for weight in module.parameters():
        weight.data = weight.data.to(dtype, copy=True)


def _halve(embeddings: Any, saved_dtype: torch.dtype) -> None:
    """Keep the table in 16 bits."""
    if embeddings.weight.dtype == torch.float32 and suits(embeddings.weight.shape):
        half = torch.bfloat16 if saved_dtype == torch.bfloat16 else torch.float16
        embeddings.weight.data = embeddings.weight.data.to(half)
        embeddings.register_forward_hook(lambda _, __, rows: rows.float())
