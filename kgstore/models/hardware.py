"""Choosing the device, and the precision that is fast on it. Only floats need PyTorch for that."""

import ctypes
import json
import math
import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import psutil
from safetensors import SafetensorError, safe_open

from kgstore.core.errors import SetupError
from kgstore.core.progress import log

if TYPE_CHECKING:
    import torch

FLOATS = "floats"
"""The precision for training: whichever of bf16 and fp32 is faster."""
# Their code only calls its linear layers. Others read the weights too.
_QUANTIZED = {"llama", "gpt2", "qwen2", "qwen3", "gpt_neox"}
# What engines/converting.py takes each family's configuration to say, where it says anything.
_BERT = {"hidden_act": "gelu", "position_embedding_type": "absolute", "is_decoder": False}
_DEBERTA = {"pooler_hidden_act": "gelu", "conv_kernel_size": 0}
_EMBEDDINGS = re.compile(r"embed|wte")
_TOKENIZER_BYTES_PER_FILE_BYTE = 15
NARROWEST = 256
"""Below this many features, quantizing a layer costs more than it saves."""


class Hardware(NamedTuple):
    device: str
    precision: str
    """As it was asked for."""

    @property
    def int8(self) -> bool:
        """Whether the models that can run in it do."""
        return self.device == "cpu" and self.precision in ("auto", "int8")

    @property
    def dtype(self) -> "torch.dtype":
        """bf16 only where the hardware computes it: emulated, it is five times slower than fp32."""
        import torch

        if self.device == "cuda":
            native = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            native = torch.cpu.get_capabilities().get("avx512_bf16", False)
        bf16 = self.precision == "bf16" or (native and self.precision != "fp32")
        return torch.bfloat16 if bf16 else torch.float32

    def converts(self, config: Mapping[str, Any]) -> bool:
        """Whether this model runs on ONNX Runtime."""
        family = config.get("model_type")
        if family == "deberta-v2":
            needed = _BERT | _DEBERTA | {"embedding_size": config.get("hidden_size")}
            both = all(kind in str(config.get("pos_att_type")) for kind in ("c2p", "p2c"))
            known = both and all(map(config.get, ("relative_attention", "share_att_key")))
        else:
            needed, known = _BERT, family in ("bert", "roberta")
        return self.int8 and known and all(config.get(k, v) == v for k, v in needed.items())

    def quantizes(self, config: Mapping[str, Any]) -> bool:
        """Whether this language model runs in PyTorch's int8."""
        if not self.int8 or config.get("model_type") not in _QUANTIZED:
            return False
        from kgstore.models.int8 import kernels_work

        return kernels_work()

    def report_floats(self, folder: Path) -> None:
        """For a model that does not run in int8."""
        if self.precision == "int8":
            family = configuration(folder).get("model_type")
            log.warning("This %s model cannot run in int8 here, so it runs in floats.", family)

    def footprint(self, folder: Path) -> int:
        """About how many bytes the model in this folder takes once it is ready to run."""
        total = _TOKENIZER_BYTES_PER_FILE_BYTE * _size(folder, "tokenizer.json")
        try:
            config, shapes = configuration(folder), dict(_shapes(folder))
        except (OSError, ValueError, SafetensorError):
            return total  # loading it will say what is wrong
        converted = self.converts(config)
        quantized = converted or self.quantizes(config)
        tied = "LM" in str(config.get("architectures")) and config.get("tie_word_embeddings", True)
        for name, shape in shapes.items():
            width = 4 if converted else self.dtype.itemsize
            if quantized and len(shape) == 2 and min(shape) >= NARROWEST:
                # A table of embeddings is kept in 16 bits, and a tied output layer copies it in 8.
                width = 2 + tied if _EMBEDDINGS.search(name) else 1
            total += math.prod(shape) * width
        return total + (0 if shapes else _size(folder, "*.bin"))


def configuration(folder: Path) -> dict[str, Any]:
    return dict(json.loads(Path(folder, "config.json").read_bytes()))


def _size(folder: Path, pattern: str) -> int:
    return sum(file.stat().st_size for file in folder.glob(pattern))


def _shapes(folder: Path) -> Iterator[tuple[str, list[int]]]:
    for path in folder.glob("*.safetensors"):
        with safe_open(path, "numpy") as file:
            for name in file.keys():  # noqa: SIM118 (it is no mapping)
                yield name, file.get_slice(name).get_shape()


def cores() -> int:
    """As many as PyTorch would use, within a container's quota."""
    told = os.environ.get("OMP_NUM_THREADS", "")
    return (told.isdecimal() and int(told)) or _allowed_cores()


@cache
def _allowed_cores() -> int:
    import loky

    return int(min(loky.cpu_count(), psutil.cpu_count(logical=False) or math.inf))


def _keep_to_quota() -> None:
    """PyTorch counts the host's cores, and a container that uses more than its share is paused."""
    if cores() < (psutil.cpu_count(logical=False) or 0):
        os.environ.setdefault("OMP_NUM_THREADS", str(cores()))
        if torch := sys.modules.get("torch"):
            torch.set_num_threads(min(torch.get_num_threads(), cores()))


@cache
def _has_gpu_driver() -> bool:
    """Asking PyTorch would cost two seconds, on the many machines that have none."""
    for library in ("libcuda.so.1", "nvcuda.dll"):
        with suppress(OSError):
            return bool(ctypes.CDLL(library))
    return Path("/dev/kfd").exists()  # AMD's


def pick_device(name: str = "auto") -> str:
    _keep_to_quota()
    if name == "cpu" or (name == "auto" and not _has_gpu_driver()):
        return "cpu"
    import torch

    if name == "cuda" and not torch.cuda.is_available():
        raise SetupError("PyTorch sees no CUDA device. Use --device cpu, or check the driver.")
    return "cuda" if torch.cuda.is_available() else "cpu"


def pick_hardware(device_name: str = "auto", precision: str = "auto") -> Hardware:
    hardware = Hardware(pick_device(device_name), precision)
    if precision == "int8" and not hardware.int8:
        raise SetupError("int8 runs on CPUs only. Leave --precision out, or use --device cpu.")
    return hardware
