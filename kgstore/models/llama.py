"""Llama in int8, with few passes over memory. It needs PyTorch alone, so it is quick to load.

Once the products are in int8, the steps between them take a third of the time. Here a token's
norm and scales stay single numbers for as long as they can, and the rest is done in place.
"""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from kgstore.models.forest import Forest
from kgstore.models.hardware import NARROWEST, cores
from kgstore.models.int8 import (
    BLOCK,
    Int8Weight,
    largest_weight,
    quantized_inputs,
    quantized_weight,
    rotated,
)

Tensors = Mapping[str, Tensor]


def can_fuse(config: Mapping[str, Any]) -> bool:
    """Whether `Int8Llama` can stand in for the network that has this config.json."""
    if config.get("model_type") != "llama" or config.get("hidden_act") != "silu":
        return False
    widths = config["hidden_size"], config["intermediate_size"]
    head = config.get("head_dim") or widths[0] // config["num_attention_heads"]
    rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
    return (
        min(widths) >= NARROWEST
        and not any(width % BLOCK for width in (*widths, head))
        and not (config.get("attention_bias") or config.get("mlp_bias"))
        and rope.get("rope_type", rope.get("type", "default")) in ("default", "llama3")
    )


def coded(name: str, weight: Tensor) -> dict[str, Tensor]:
    codes, scales = quantized_weight(weight, largest_weight())
    return {f"{name}.codes": codes, f"{name}.scales": scales}


def layer_tensors(plain: Any) -> dict[str, Tensor]:
    """What `Int8Layer` needs of one of transformers' layers."""
    attention, mlp, index = plain.self_attn, plain.mlp, plain.self_attn.layer_idx
    # Attention only averages values, so rotating them here rotates its output for nothing.
    values = rotated(attention.v_proj.weight.T.float()).T.to(attention.v_proj.weight.dtype)
    into_heads = torch.cat([attention.q_proj.weight, attention.k_proj.weight, values])
    return {
        f"{index}.attention_norm": plain.input_layernorm.weight,
        f"{index}.mlp_norm": plain.post_attention_layernorm.weight,
        **coded(f"{index}.into_heads", into_heads),
        **coded(f"{index}.from_heads", attention.o_proj.weight),
        **coded(f"{index}.gate", mlp.gate_proj.weight),
        **coded(f"{index}.up", mlp.up_proj.weight),
        **coded(f"{index}.down", mlp.down_proj.weight),
    }


def _weight(tensors: Tensors, name: str) -> Int8Weight:
    return Int8Weight(tensors[f"{name}.codes"], tensors[f"{name}.scales"].clone())


class Int8Llama(nn.Module):
    """It runs only in a `Forest`, and has transformers' names for what that calls."""

    device = torch.device("cpu")

    def __init__(self, config: Any, tensors: Tensors) -> None:
        """It keeps none of the `tensors`, which may be a mapping of their file."""
        super().__init__()
        self.config, self.dtype = config, tensors["norm"].dtype
        self._embeddings = nn.Parameter(tensors["embeddings"].clone(), requires_grad=False)
        self.head = tensors["head"].clone() if "head" in tensors else self._embeddings
        self._norm, self._frequencies = tensors["norm"].clone(), tensors["frequencies"].clone()
        with ThreadPoolExecutor(cores()) as threads:  # packing a weight takes one core
            output = threads.submit(_weight, tensors, "output")
            places = range(config.num_hidden_layers)
            self._layers = list(threads.map(lambda n: Int8Layer(config, n, tensors), places))
        self._output = output.result()

    def base_model(self, input_ids: Tensor, position_ids: Tensor, forest: Forest, **_: Any) -> Any:
        stream = self._embeddings[input_ids[0]].to(self.dtype)
        angles = (position_ids.T.float() * self._frequencies).repeat(1, 2)[:, None]
        cos, sin = angles.cos().to(self.dtype), angles.sin().to(self.dtype)
        for layer in self._layers:
            layer.add_to(stream, cos, sin, forest)
        normed = functional.rms_norm(stream.float(), stream.shape[1:], eps=self.config.rms_norm_eps)
        return SimpleNamespace(last_hidden_state=self._norm * normed.to(self.dtype)[None])

    def get_output_embeddings(self) -> Any:
        return self._logits

    def _logits(self, hidden: Tensor) -> Tensor:
        codes, scales = quantized_inputs(rotated(hidden))
        return self._output.times(codes, hidden.dtype).mul_(scales)


class Int8Layer:
    def __init__(self, config: Any, index: int, tensors: Tensors) -> None:
        self._index, self._scale, self._epsilon = index, config.head_dim**-0.5, config.rms_norm_eps
        self._features, self._key_heads = config.head_dim, config.num_key_value_heads
        self._attention_norm = tensors[f"{index}.attention_norm"].clone()
        self._mlp_norm = tensors[f"{index}.mlp_norm"].clone()
        self._into_heads, self._from_heads, self._gate, self._up, self._down = (
            _weight(tensors, f"{index}.{name}")
            for name in ("into_heads", "from_heads", "gate", "up", "down")
        )

    def add_to(self, stream: Tensor, cos: Tensor, sin: Tensor, forest: Forest) -> None:
        codes, scales = _normed(stream, self._attention_norm, self._epsilon)
        heads = self._into_heads.times(codes, stream.dtype).mul_(scales)
        heads = heads.view(len(stream), -1, self._features)
        shared = self._key_heads
        turned = _turned(heads[:, :-shared], cos, sin)
        attended = forest.attend(
            self._index, turned[:, :-shared], turned[:, -shared:], heads[:, -shared:], self._scale
        )
        codes, scales = quantized_inputs(attended.flatten(1))
        stream.addcmul_(self._from_heads.times(codes, stream.dtype), scales)

        codes, up_scales = _normed(stream, self._mlp_norm, self._epsilon)
        gate = functional.silu(self._gate.times(codes, stream.dtype).mul_(up_scales), inplace=True)
        codes, scales = quantized_inputs(rotated(gate.mul_(self._up.times(codes, stream.dtype))))
        stream.addcmul_(self._down.times(codes, stream.dtype), scales * up_scales)


def _normed(stream: Tensor, weight: Tensor, epsilon: float) -> tuple[Tensor, Tensor]:
    """Quantized inputs after an RMS norm, which for each token changes only the scale."""
    codes, scales = quantized_inputs(rotated(stream * weight))
    length = torch.linalg.vector_norm(stream, dim=1, keepdim=True).float()
    inverse = (length.square() / stream.shape[1] + epsilon).rsqrt()
    return codes, (scales * inverse).to(stream.dtype)


def _turned(heads: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    """Rotary position embeddings."""
    half = heads.shape[2] // 2
    turned = heads * cos
    turned[..., :half].addcmul_(heads[..., half:], sin[..., :half], value=-1)
    turned[..., half:].addcmul_(heads[..., :half], sin[..., half:])
    return turned
