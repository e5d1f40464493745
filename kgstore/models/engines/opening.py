"""Which engine runs a model: ONNX Runtime in int8, and PyTorch in floats or on a GPU."""

import shutil
from pathlib import Path

from tokenizers import Tokenizer

from kgstore.core.keys import content_key
from kgstore.core.progress import log
from kgstore.models.engines.engine import Engine, Task
from kgstore.models.hardware import Hardware, configuration
from kgstore.runtime import folders, hub

_VERSION = 2
"""Raise it when a conversion would give other files."""


def open_engine(folder: Path, adapter: Path | None, task: Task, hardware: Hardware) -> Engine:
    if hardware.converts(configuration(folder)) and (kept := _converted(folder, adapter, task)):
        from kgstore.models.engines.in_onnx import OnnxEngine

        return OnnxEngine(kept, task)
    from kgstore.models.engines.in_torch import TorchEngine

    hardware.report_floats(folder)
    return TorchEngine.load(folder, adapter, task, hardware)


def _converted(folder: Path, adapter: Path | None, task: Task) -> Path | None:
    """Made once and kept, so that later commands import neither PyTorch nor transformers.
    None if its tokenizer needs them."""
    digests = [hub.fetch(str(part)).digest for part in (folder, adapter) if part]
    kept = folders.cache() / "converted" / content_key(_VERSION, task, digests)
    with folders.exclusive(kept):
        if not kept.exists():
            from kgstore.models.engines.converting import convert
            from kgstore.models.engines.in_torch import TorchEngine

            engine = TorchEngine.load(folder, adapter, task, Hardware("cpu", "fp32"))
            if not isinstance(engine.tokenizer, Tokenizer):
                return None
            log.info("Converting it for this and later commands")
            partial = kept.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            convert(engine, partial)
            partial.rename(kept)
    return kept
