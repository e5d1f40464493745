"""The judge: an entailment model, which says how well a premise bears out a statement."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import numpy as np
from tokenizers import Encoding

from kgstore.core.errors import SetupError
from kgstore.core.progress import log
from kgstore.models.engines.engine import Engine
from kgstore.models.engines.opening import open_engine
from kgstore.models.hardware import pick_hardware
from kgstore.models.pool import POOL
from kgstore.models.source import ModelSource, loading
from kgstore.values.options import HardwareOptions

_WINDOW = 512
_SUREST = 1e-6


class Judge:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._window = min(engine.traits.window, _WINDOW)
        engine.tokenizer.enable_truncation(self._window, direction="left")
        self._noted_cut = False
        labels = engine.traits.labels
        against = labels.get("contradiction", labels.get("not_entailment"))
        if "entailment" not in labels or against is None:
            raise SetupError(
                f"The judge's labels are {', '.join(labels)}. Give --judge a model whose labels "
                "include entailment, and contradiction or not_entailment."
            )
        self.entails, self.contradicts = labels["entailment"], against

    def score(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """Each (premise, statement)'s entailment logit minus its contradiction logit. Equal pairs
        score the same."""
        distinct = list(dict.fromkeys(pairs))
        logits = dict(zip(distinct, self._engine.run(self.encoded(distinct)), strict=True))
        return [float(logits[p][self.entails] - logits[p][self.contradicts]) for p in pairs]

    def odds(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[float, float]]:
        """The log-odds that each premise entails its statement, and that it contradicts it."""
        found = []
        for logits in self._engine.run(self.encoded(pairs)):
            weights = np.exp(logits.astype(float) - logits.max())
            shares = (weights / weights.sum()).clip(_SUREST, 1 - _SUREST)
            odds = np.log(shares / (1 - shares)).tolist()
            found.append((odds[self.entails], odds[self.contradicts]))
        return found

    def encoded(self, pairs: Sequence[tuple[str, str]]) -> list[Encoding]:
        # An empty statement is no second text, as in transformers.
        texts = [self._engine.tokenizer.encode(premise, said or None) for premise, said in pairs]
        if not self._noted_cut and self._window in map(len, texts):
            self._noted_cut = True
            log.warning("The judge reads only the last %d tokens of a long text.", self._window)
        return texts


def load_judge(
    folder: Path, adapter: Path | None = None, *, device: str = "auto", precision: str = "auto"
) -> Judge:
    with loading(adapter or folder, "an entailment model"):
        return Judge(open_engine(folder, adapter, "labels", pick_hardware(device, precision)))


def using_judge(source: ModelSource, options: HardwareOptions) -> AbstractContextManager[Judge]:
    return POOL.using(source.loadable("the judge", load_judge, options))
