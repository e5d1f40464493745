"""The judge: an entailment model, which says how well a premise bears out a statement."""

from collections.abc import Sequence
from typing import Any

import torch
import transformers

from kgstore.errors import SetupError
from kgstore.lm.batching import by_length
from kgstore.lm.hardware import pick_device, pick_dtype
from kgstore.lm.loading import loading
from kgstore.lm.source import ModelSource
from kgstore.options import BuildOptions
from kgstore.progress import log

_WINDOW = 512


class Judge:
    def __init__(self, network: Any, tokenizer: Any) -> None:
        self._network = network.eval()
        self._tokenizer = tokenizer
        self._window = min(tokenizer.model_max_length, _WINDOW)
        self._noted_cut = False
        labels = {name.lower(): place for place, name in network.config.id2label.items()}
        against = labels.get("contradiction", labels.get("not_entailment"))
        if "entailment" not in labels or against is None:
            raise SetupError(
                f"The judge's labels are {', '.join(labels)}. Give --judge a model whose labels "
                "include entailment, and contradiction or not_entailment."
            )
        self._for, self._against = labels["entailment"], against

    @classmethod
    def load(cls, source: ModelSource, options: BuildOptions) -> "Judge":
        folder, device = source.folder(), pick_device(options.device)
        log.info("Loading the judge (%s)", source.name)
        with loading(source.adapter or folder, "an entailment model"):
            network = transformers.AutoModelForSequenceClassification.from_pretrained(
                source.adapter or folder, dtype=pick_dtype(device, options.precision)
            )
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder, truncation_side="left")
        return cls(network.to(device), tokenizer)

    @torch.inference_mode()
    def score(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each (premise, statement), the entailment logit minus the contradiction logit.
        Equal pairs score the same."""
        distinct = list(dict.fromkeys(pairs))
        rows = [
            self._tokenizer(*pair, truncation=True, max_length=self._window) for pair in distinct
        ]
        lengths = [row["input_ids"] for row in rows]
        if not self._noted_cut and any(len(tokens) >= self._window for tokens in lengths):
            self._noted_cut = True
            log.warning("The judge reads only the last %d tokens of a long text.", self._window)
        scores: dict[tuple[str, str], float] = {}
        for batch in by_length(lengths):
            inputs = self._tokenizer.pad([rows[place] for place in batch], return_tensors="pt")
            logits = self._network(**inputs.to(self._network.device)).logits.float()
            margins = (logits[:, self._for] - logits[:, self._against]).tolist()
            scores |= zip((distinct[place] for place in batch), margins, strict=True)
        return [scores[pair] for pair in pairs]
