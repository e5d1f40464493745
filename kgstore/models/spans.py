"""The span reader: an extractive model, which marks the answer to a question in a text."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Encoding

from kgstore.core.errors import SetupError
from kgstore.models.engines.engine import Engine, Floats
from kgstore.models.engines.opening import open_engine
from kgstore.models.hardware import configuration, pick_hardware
from kgstore.models.pool import POOL
from kgstore.models.source import loading, span_reader
from kgstore.values.options import AskingOptions
from kgstore.values.parts import Span

_WINDOW, _OVERLAP = 384, 96  # as readers are trained on SQuAD
_QUESTION_TOKENS, _ANSWER_TOKENS = 128, 32
_PROPOSALS = 20


class _Window(NamedTuple):
    tokens: Encoding
    first: int
    """The place of the text's first token."""
    offsets: list[tuple[int, int]]


class SpanReader:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._window = min(engine.traits.window, _WINDOW)

    def read(self, pairs: Sequence[tuple[str, str]]) -> list[list[Span]]:
        """For each (question, text), the likeliest spans, the best first. They may overlap."""
        windows = [
            (place, window) for place, pair in enumerate(pairs) for window in self._windows(*pair)
        ]
        found: list[list[Span]] = [[] for _ in pairs]
        outputs = self._engine.run([window.tokens for _, window in windows])
        for (place, window), logits in zip(windows, outputs, strict=True):
            found[place] += _spans(window, *logits.T)
        return [sorted(spans, key=lambda span: -span.margin) for spans in found]

    def _windows(self, question: str, text: str) -> list[_Window]:
        tokenizer = self._engine.tokenizer
        asked, read = (tokenizer.encode(t, add_special_tokens=False) for t in (question, text))
        asked.truncate(min(_QUESTION_TOKENS, self._window // 3), direction="left")
        room = self._window - len(asked.ids) - tokenizer.num_special_tokens_to_add(True)
        read.truncate(room, min(_OVERLAP, room // 2))
        windows = []
        for part in (read, *read.overflowing):
            both, places = tokenizer.post_process(asked, part), part.offsets
            end = len(both.ids) - both.special_tokens_mask[::-1].index(0) if places else 0
            windows.append(_Window(both, end - len(places), places))
        return windows


def _spans(window: _Window, starts: Floats, ends: Floats) -> list[Span]:
    count, nothing = len(window.offsets), float(starts[0] + ends[0])
    firsts, lasts = np.nonzero(np.tril(np.tri(count, dtype=bool).T, _ANSWER_TOKENS - 1))
    sums = starts[window.first + firsts] + ends[window.first + lasts]
    return [
        Span(window.offsets[firsts[n]][0], window.offsets[lasts[n]][1], score, score - nothing)
        for n in np.argsort(-sums, kind="stable")[: min(_PROPOSALS, count)]
        for score in [float(sums[n])]
    ]


def load_span_reader(
    folder: Path, adapter: Path | None = None, *, device: str = "auto", precision: str = "auto"
) -> SpanReader:
    with loading(adapter or folder, "an extractive question-answering model"):
        trained = configuration(folder).get("architectures") or []
        if not adapter and not any(name.endswith("ForQuestionAnswering") for name in trained):
            raise SetupError(
                f"The model in {folder} marks no answers. Give --span-reader one that was trained "
                "for extractive question answering, such as deepset/roberta-base-squad2."
            )
        return SpanReader(open_engine(folder, adapter, "spans", pick_hardware(device, precision)))


def using_span_reader(options: AskingOptions) -> AbstractContextManager[SpanReader]:
    return POOL.using(span_reader(options).loadable("the span reader", load_span_reader, options))
