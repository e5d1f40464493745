"""The reranker: a cross-encoder, which says how well a text answers a question."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from kgstore.core.errors import SetupError
from kgstore.models.engines.engine import Engine
from kgstore.models.engines.opening import open_engine
from kgstore.models.hardware import pick_hardware
from kgstore.models.pool import POOL
from kgstore.models.source import ModelSource, loading
from kgstore.values.options import HardwareOptions

_WINDOW = 288


class Reranker:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        engine.tokenizer.enable_truncation(min(engine.traits.window, _WINDOW))
        if len(engine.traits.labels) != 1:
            raise SetupError(
                "Give --reranker a cross-encoder that has one score, such as "
                "cross-encoder/ms-marco-MiniLM-L12-v2."
            )

    def rank(self, question: str, texts: Sequence[str]) -> list[float]:
        """Each text's logit. Equal texts score the same."""
        distinct = list(dict.fromkeys(texts))
        rows = self._engine.run([self._engine.tokenizer.encode(question, t) for t in distinct])
        logits = {text: float(row[0]) for text, row in zip(distinct, rows, strict=True)}
        return [logits[text] for text in texts]


def load_reranker(
    folder: Path, adapter: Path | None = None, *, device: str = "auto", precision: str = "auto"
) -> Reranker:
    with loading(adapter or folder, "a cross-encoder for ranking"):
        return Reranker(open_engine(folder, adapter, "labels", pick_hardware(device, precision)))


def using_reranker(
    source: ModelSource, options: HardwareOptions
) -> AbstractContextManager[Reranker]:
    return POOL.using(source.loadable("the reranker", load_reranker, options))
