"""Which engine runs a model: ONNX Runtime in int8, and PyTorch in floats or on a GPU."""

from pathlib import Path

from tokenizers import Tokenizer

from kgstore.models.converted import converted
from kgstore.models.engines.engine import Engine, Task
from kgstore.models.hardware import Hardware, configuration

_VERSION = 2
"""Raise it when a conversion would give other files."""


def open_engine(folder: Path, adapter: Path | None, task: Task, hardware: Hardware) -> Engine:
    if hardware.converts(configuration(folder)) and (kept := _converted(folder, adapter, task)):
        from kgstore.models.engines.in_onnx import OnnxEngine

        return OnnxEngine(kept)
    from kgstore.models.engines.in_torch import TorchEngine

    hardware.report_floats(folder)
    return TorchEngine.load(folder, adapter, task, hardware)


def _converted(folder: Path, adapter: Path | None, task: Task) -> Path | None:
    """Made once and kept, so that later commands import neither PyTorch nor transformers.
    None if its tokenizer needs them."""

    def write(out: Path) -> bool:
        from kgstore.models.engines.converting import convert
        from kgstore.models.engines.in_torch import TorchEngine

        engine = TorchEngine.load(folder, adapter, task, Hardware("cpu", "fp32"))
        if is_plain := isinstance(engine.tokenizer, Tokenizer):
            convert(engine, out)
        return is_plain

    return converted((_VERSION, task), folder, adapter, write)
