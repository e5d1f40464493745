"""Cheaper training: the base model's weights never change, so they can be held in int8."""

from typing import Any, cast

import torch
from peft.tuners.tuners_utils import BaseTunerLayer
from torch import Tensor, nn

from kgstore.models.int8 import Int8Weight, quantized_inputs, rotated, suits


def _times(rows: Tensor, weight: Int8Weight) -> Tensor:
    codes, scales = quantized_inputs(rotated(rows))
    return weight.times(codes, rows.dtype).mul_(scales)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Int8Weight, transposed: Int8Weight) -> Tensor:
        context.transposed = transposed
        return _times(inputs, weight)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return _times(gradients[0], context.transposed), None, None


class FrozenLinear(nn.Module):
    def __init__(self, plain: nn.Linear) -> None:
        super().__init__()
        self._weights = Int8Weight.of(plain.weight.data), Int8Weight.of(plain.weight.data.T)
        self._bias = 0 if plain.bias is None else plain.bias.data

    def forward(self, inputs: Tensor) -> Tensor:
        products: Tensor = cast(Any, _Product).apply(inputs, *self._weights)
        return products + self._bias


def quantize_base(network: nn.Module) -> None:
    for layer in [part for part in network.modules() if isinstance(part, BaseTunerLayer)]:
        plain = layer.get_base_layer()
        if type(plain) is nn.Linear and suits(plain.weight.shape) and suits(plain.weight.T.shape):
            layer.base_layer = FrozenLinear(plain)


def freeze_below(network: nn.Module, layers: int) -> None:
    """Train only the last layers, so that no gradient has to pass through the others."""
    stack = next(part for part in network.modules() if isinstance(part, nn.ModuleList))
    stack[:-layers].requires_grad_(False)
