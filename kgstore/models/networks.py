"""Loading a network with its adapter, in the precision that it will run in."""

from pathlib import Path
from typing import Any, NamedTuple

import peft
import torch
import transformers
from peft.tuners.tuners_utils import BaseTunerLayer
from torch import Tensor, nn

from kgstore.models.hardware import Hardware
from kgstore.models.int8 import quantize, suits
from kgstore.models.llama import Int8Layer, can_fuse


class Network(NamedTuple):
    module: Any
    head: Tensor | None
    """The weight of a language model's output layer, in floats."""


@torch.no_grad()
def load_network(
    kind: Any, folder: Path, adapter: Path | None, hardware: Hardware, *, int8: bool
) -> Network:
    """`kind` is one of transformers' auto classes."""
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    # In the checkpoint's own type, the weights are a mapping of its file, and not yet a copy.
    network = kind.from_pretrained(folder, dtype="auto" if int8 else hardware.dtype)
    saved_dtype = network.dtype
    adapted = peft.PeftModel.from_pretrained(network, adapter) if adapter else None
    if int8:
        _quantize_layers(network, hardware.dtype)
        _copy_weights(network, hardware.dtype)  # which lets go of the mapping
    if adapted:
        network = adapted.merge_and_unload()
    head = getattr(network.get_output_embeddings(), "weight", None)
    network.to(hardware.device).eval()
    if int8:
        quantize(network)
        _halve(network.get_input_embeddings(), saved_dtype)
    return Network(network, head)


def _quantize_layers(network: Any, dtype: torch.dtype) -> None:
    """One at a time: all of them in fp32 would take four times the finished model."""
    stack = next(part for part in network.modules() if isinstance(part, nn.ModuleList))
    for place, layer in enumerate(stack):
        _copy_weights(layer, torch.float32)
        for name, part in list(layer.named_modules()):
            if isinstance(part, BaseTunerLayer):
                part.merge()
                layer.set_submodule(name, part.get_base_layer())
        layer.to(dtype)
        if can_fuse(network, layer):
            stack[place] = Int8Layer(layer)
        else:
            quantize(layer)


def _copy_weights(module: nn.Module, dtype: torch.dtype) -> None:
    for weight in module.parameters():
        weight.data = weight.data.to(dtype, copy=True)


def _halve(embeddings: Any, saved_dtype: torch.dtype) -> None:
    """Keep the table in 16 bits."""
    if embeddings.weight.dtype == torch.float32 and suits(embeddings.weight.shape):
        half = torch.bfloat16 if saved_dtype == torch.bfloat16 else torch.float16
        embeddings.weight.data = embeddings.weight.data.to(half)
        embeddings.register_forward_hook(lambda _, __, rows: rows.float())
