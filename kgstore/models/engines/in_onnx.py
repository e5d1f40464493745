"""The engine for CPUs: a converted model on ONNX Runtime."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Encoding, Tokenizer

from kgstore.models.converted import opening
from kgstore.models.engines.engine import Batch, Floats, Traits, batches, plain
from kgstore.models.hardware import cores

GRAPH, PIECES, TOKENIZER, TRAITS = "graph.onnx", "pieces.npy", "tokenizer.json", "traits.json"
_BATCH_TOKENS = 256  # its states then stay in the CPU's cache
_WIDE = 512


class OnnxEngine:
    def __init__(self, folder: Path) -> None:
        with opening(folder):
            self._pieces = np.load(folder / PIECES, mmap_mode="r")
            self.tokenizer = plain(Tokenizer.from_file(str(folder / TOKENIZER)))
            self.traits = Traits(**json.loads((folder / TRAITS).read_bytes()))
            # A narrow model's steps are too small to share out, so each core takes a batch.
            self._batches_at_once = cores() if self._pieces.shape[1] < _WIDE else 1
            self._session = _session(folder / GRAPH, cores() // self._batches_at_once)

    def pieces(self) -> Floats:
        return np.array(self._pieces, np.float32)

    def run(self, texts: Sequence[Encoding]) -> list[Floats]:
        waiting = list(batches(texts, self.traits, _BATCH_TOKENS))
        found: dict[int, Floats] = {}
        with ThreadPoolExecutor(self._batches_at_once) as threads:
            each = threads.map if min(self._batches_at_once, len(waiting)) > 1 else map
            for batch, rows in zip(waiting, each(self._run, waiting), strict=True):
                found.update(zip(batch.places, rows, strict=True))
        return [found[place] for place in range(len(texts))]

    def _run(self, batch: Batch) -> Floats:
        inputs = {"pieces": self._pieces[batch.ids], "types": batch.types, "mask": batch.mask}
        rows: Floats = self._session.run(None, inputs)[0]
        return rows


def _session(graph: Path, threads: int) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.force_spinning_stop", "1")  # others run next
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False  # it is planned for each shape, and ours seldom recur
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
