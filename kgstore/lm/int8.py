"""Linear layers in 8-bit integers, on PyTorch's oneDNN kernels.

Each token has its own scale, so its neighbours in a batch do not touch it. A few features of a
transformer are far larger than the rest and would take all of that scale, so inputs and weights
are first rotated by a Hadamard matrix, which spreads them out and leaves the product unchanged.
"""

from functools import reduce

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers.pytorch_utils import Conv1D

# Their code only calls its linear layers. Others read the weights too.
_ARCHITECTURES = {"llama", "gpt2", "qwen2", "qwen3", "gpt_neox", "bert", "roberta", "deberta-v2"}
_BLOCK = 64
_NARROWEST = 256  # below this, quantizing costs more than it saves
_LARGEST, _ZERO = 126, 128  # not 127, since bf16 rounds the scale itself
# Unscaled, it is exact in bf16, and its square is _BLOCK times the identity.
_HADAMARD = reduce(torch.kron, [torch.tensor([[1.0, 1.0], [1.0, -1.0]])] * 6)


def _quantized(rows: Tensor, largest: int) -> tuple[Tensor, Tensor]:
    """The rows, rotated and rounded to whole numbers within ±`largest`; and each row's scale."""
    rotated = (rows.reshape(-1, _BLOCK) @ _HADAMARD.to(rows.dtype)).view(rows.shape)
    low, high = rotated.amin(-1, keepdim=True), rotated.amax(-1, keepdim=True)
    scales = torch.maximum(-low, high).clamp_(min=1e-20) / largest
    return rotated.div_(scales).round_().to(torch.int8), scales


class _Inputs:
    """Quantizes inputs, and keeps the last: neighbouring layers often read the same one."""

    def __init__(self) -> None:
        self._last = (torch.empty(0),) * 3

    def quantized(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        known, codes, scales = self._last
        if known is not inputs:
            codes, scales = _quantized(inputs, _LARGEST)
            codes = codes.view(torch.uint8).add_(_ZERO)
            self._last = inputs, codes, scales
        return codes, scales


class Int8Linear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None, inputs: _Inputs) -> None:
        super().__init__()
        # Without VNNI, sums of two products pass through 16 bits, and full weights would overflow.
        largest = _LARGEST if torch.cpu._is_vnni_supported() else _LARGEST // 2
        codes, scales = _quantized(weight, largest)
        self._weights = (
            torch.ops.onednn.qlinear_prepack(codes, None),
            scales[:, 0].float() / _BLOCK,
            torch.zeros(len(codes), dtype=torch.long),
        )
        self._bias, self._inputs = bias, inputs

    def forward(self, inputs: Tensor) -> Tensor:
        codes, scales = self._inputs.quantized(inputs)
        products: Tensor = torch.ops.onednn.qlinear_pointwise(
            codes, 1.0, _ZERO, *self._weights, None, 1.0, 0, inputs.dtype, "none", [], ""
        ).mul_(scales)
        return products if self._bias is None else products.add_(self._bias)


@torch.no_grad()
def quantize(network: PreTrainedModel) -> None:
    """Replace its wide linear layers, if its architecture allows. It can no longer be trained."""
    if network.config.model_type not in _ARCHITECTURES:
        return
    inputs = _Inputs()
    for name in [n for n, layer in network.named_modules() if type(layer) in (nn.Linear, Conv1D)]:
        layer = network.get_submodule(name)
        weight: Tensor = layer.get_parameter("weight")
        weight = weight.T if isinstance(layer, Conv1D) else weight
        if min(weight.shape) >= _NARROWEST and weight.shape[1] % _BLOCK == 0:
            bias = dict(layer.named_parameters()).get("bias")
            network.set_submodule(name, Int8Linear(weight, bias, inputs))
