"""Writing an ONNX graph, with linear layers in the int8 of models/int8.py."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

from kgstore.models.int8 import HADAMARD, quantized_weight, rotated, suits

_FUSED = "com.microsoft"
_FUSED_OPERATORS = {"BiasGelu", "FusedMatMul", "MatMulIntegerToFloat", "MultiHeadAttention"}
_ZERO = np.array(128, np.uint8)
_LARGEST_WEIGHT = 63  # AVX2 adds two products in 16 bits. So one file suits every CPU.
_IN_OWN_FILE_BYTES = 4096
Input = str | Tensor | np.ndarray[Any, Any] | list[int] | int | float
"""The name of a value, or a constant."""


class Graph:
    def __init__(self, inputs: Mapping[str, int], block: int) -> None:
        """`inputs` has their types. Features are rotated a `block` at a time."""
        self.block = block
        self._inputs = [helper.make_tensor_value_info(*given, None) for given in inputs.items()]
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def __call__(self, operator: str, *inputs: Input, **attributes: Any) -> str:
        name = f"{operator}{len(self._nodes)}"
        domain = _FUSED if operator in _FUSED_OPERATORS else ""
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        self._nodes.append(helper.make_node(operator, names, [name], domain=domain, **attributes))
        return name

    def _constant(self, value: Input) -> str:
        array = np.asarray(value, np.float32 if isinstance(value, float) else None)
        self._constants.append(numpy_helper.from_array(array, f"c{len(self._constants)}"))
        return self._constants[-1].name

    def products(self, states: str, *weights: Tensor, is_rotated: bool = False) -> list[str]:
        """Of (text, token, feature) states with each weight of a linear layer, with no bias."""
        if not all(suits(weight.shape) for weight in weights):
            return [self("MatMul", states, weight.T) for weight in weights]
        shape = self("Shape", states)
        if not is_rotated:
            blocks = self("Reshape", states, [-1, self.block])
            rotation = HADAMARD[: self.block, : self.block]
            states = self("Reshape", self("MatMul", blocks, rotation), shape)
        largest = self("ReduceMax", self("Abs", states), [2])
        scales = self("Max", self("Div", largest, 127.0), 1e-20)
        by_row = self("Reshape", scales, [-1])
        zeros = self("Expand", _ZERO, self("Shape", by_row))
        rows = self("QuantizeLinear", self("Flatten", states, axis=2), by_row, zeros, axis=0)
        codes = self("Reshape", rows, shape)
        quantized = (quantized_weight(weight, _LARGEST_WEIGHT, self.block) for weight in weights)
        return [
            self("MatMulIntegerToFloat", codes, own.T, scales, own_scales, _ZERO)
            for own, own_scales in quantized
        ]

    def with_rotated_output(self, layer: Any) -> tuple[Tensor, Tensor]:
        """The weight and the bias of a linear layer, such that what it gives is `rotated`."""
        return rotated(torch.clone(layer.weight.T), self.block).T, rotated(layer.bias, self.block)

    def linear(self, states: str, layer: Any) -> str:
        """In floats."""
        return self("Add", self("MatMul", states, layer.weight.T), layer.bias)

    def save(self, output: str, path: Path) -> None:
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "kgstore", self._inputs, outputs, self._constants)
        self._constants.clear()
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(_FUSED, 1)]
        onnx.save_model(
            helper.make_model(graph, opset_imports=versions, ir_version=9),
            path,
            save_as_external_data=True,
            location="weights",
            size_threshold=_IN_OWN_FILE_BYTES,
        )
