"""Linear layers in 8-bit integers, on PyTorch's oneDNN kernels.

Each token has its own scale, so its neighbours in a batch do not touch it. A few features of a
transformer are far larger than the rest and would take all of that scale, so inputs and weights
are first rotated by a Hadamard matrix, which spreads them out and leaves the product unchanged.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, reduce

import torch
from torch import Tensor, nn

from kgstore.models.hardware import NARROWEST

# oneDNN keeps a kernel for each of 1,024 shapes. Ours seldom recur, and cost gigabytes. It reads
# these at its first product, which may be that of `kernels_work`.
for _capacity in ("LRU_CACHE_CAPACITY", "ONEDNN_PRIMITIVE_CACHE_CAPACITY"):
    os.environ.setdefault(_capacity, "16")

BLOCK = 64
_ROWS_AT_ONCE = 4096  # so that an output layer is never copied whole
_LARGEST, _ZERO = 126, 128  # not 127, since bf16 rounds the scale itself
HADAMARD = reduce(torch.kron, [torch.tensor([[1.0, 1.0], [1.0, -1.0]])] * (BLOCK.bit_length() - 1))
"""Unscaled, it is exact in bf16, and its square is BLOCK times the identity. Its top left quarter
is the Hadamard matrix of half the size."""


def rotated(rows: Tensor, block: int = BLOCK) -> Tensor:
    return (rows.reshape(-1, block) @ HADAMARD[:block, :block].to(rows.dtype)).view(rows.shape)


def _quantized(rows: Tensor, largest: int) -> tuple[Tensor, Tensor]:
    """Whole numbers within ±`largest`, and each row's scale. It overwrites the rows."""
    # Positive floats are in the order of their bits, and a CPU compares those much faster.
    bits = rows.abs().view(torch.int16 if rows.element_size() == 2 else torch.int32)
    scales = bits.amax(-1, keepdim=True).view(rows.dtype).clamp_(min=1e-20) / largest
    return rows.div_(scales).round_().to(torch.int8), scales


def quantized_inputs(inputs: Tensor) -> tuple[Tensor, Tensor]:
    """Of `rotated` inputs: codes for `Int8Weight.times`, and the scale of each row it gives."""
    codes, scales = _quantized(inputs, _LARGEST)
    return codes.view(torch.uint8).add_(_ZERO), scales


def suits(shape: Sequence[int]) -> bool:
    return len(shape) == 2 and min(shape) >= NARROWEST and shape[1] % BLOCK == 0


def quantized_weight(weight: Tensor, largest: int, block: int = BLOCK) -> tuple[Tensor, Tensor]:
    """Its `rotated` codes, and the scale of each output."""
    parts = [
        _quantized(rotated(rows, block), largest) for rows in torch.split(weight, _ROWS_AT_ONCE)
    ]
    codes, scales = map(torch.cat, zip(*parts, strict=True))
    return codes, scales[:, 0].float() / block


@cache
def kernels_work() -> bool:
    """The kernels are no public part of PyTorch, so they are tried before they are relied on."""
    weight = torch.linspace(-1, 1, NARROWEST * NARROWEST).view(NARROWEST, -1)
    with suppress(AttributeError, RuntimeError, TypeError):
        if torch.cpu.get_capabilities().get("avx2"):  # elsewhere, nothing shows them to be quick
            exact, rough = weight @ weight.T, Int8Linear(weight, None, SharedInputs())(weight)
            return bool((rough - exact).norm() < 0.05 * exact.norm())
    return False


def largest_weight() -> int:
    """Without VNNI, sums of two products pass through 16 bits, and full weights would overflow."""
    return _LARGEST if torch.cpu.get_capabilities().get("avx512_vnni") else _LARGEST // 2


class Int8Weight:
    def __init__(self, codes: Tensor, scales: Tensor) -> None:
        zeros = torch.zeros(len(codes), dtype=torch.long)
        self._packed = torch.ops.onednn.qlinear_prepack(codes, None), scales, zeros

    @classmethod
    def of(cls, weight: Tensor) -> "Int8Weight":
        return cls(*quantized_weight(weight, largest_weight()))

    def times(self, codes: Tensor, dtype: torch.dtype) -> Tensor:
        products: Tensor = torch.ops.onednn.qlinear_pointwise(
            codes, 1.0, _ZERO, *self._packed, None, 1.0, 0, dtype, "none", [], ""
        )
        return products


class SharedInputs:
    """Quantizes inputs, and keeps the last: neighbouring layers often read the same one."""

    def __init__(self) -> None:
        self._last = (torch.empty(0),) * 3

    def quantized(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        if self._last[0] is not inputs:
            self._last = inputs, *quantized_inputs(rotated(inputs))
        return self._last[1], self._last[2]


class Int8Linear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None, inputs: SharedInputs) -> None:
        super().__init__()
        self._weight, self._bias, self._inputs = Int8Weight.of(weight), bias, inputs

    def forward(self, inputs: Tensor) -> Tensor:
        codes, scales = self._inputs.quantized(inputs)
        products = self._weight.times(codes, inputs.dtype)
        if self._bias is None:
            return products.mul_(scales)
        return torch.addcmul(self._bias, products, scales, out=products)
