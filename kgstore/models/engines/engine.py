"""What an engine does with such a model. Nothing here imports one."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

Floats = NDArray[np.float32]
Task = Literal["labels", "spans", "meaning"]
"""A text's output is a logit for each label, a start and an end logit for each token, or the sum
of its tokens' states."""


class Traits(NamedTuple):
    window: int
    """The most tokens that the tokenizer allows."""
    labels: dict[str, int]
    """Their places, by name in lower case."""
    typed: bool
    """Whether a token is told which of two texts it is in."""
    padding: int


class Engine(Protocol):
    tokenizer: Tokenizer
    traits: Traits

    def pieces(self) -> Floats:
        """The vector of each token of the vocabulary."""

    def run(self, texts: Sequence[Encoding]) -> list[Floats]:
        """Each one's output. That of spans may go on past its last token."""


class Batch(NamedTuple):
    places: list[int]
    ids: NDArray[np.int64]
    types: NDArray[np.int64]
    mask: NDArray[np.int64]


def batches(texts: Sequence[Encoding], traits: Traits, budget: int) -> Iterator[Batch]:
    """Of like length, so that little is padding, and each within the budget of tokens."""
    waiting = sorted(range(len(texts)), key=lambda place: -len(texts[place]))
    first = 0
    while first < len(waiting):
        width = len(texts[waiting[first]])
        places = waiting[first : first + max(1, budget // width)]
        ids, types, mask = np.zeros((3, len(places), width), np.int64)
        ids[:] = traits.padding
        for row, text in enumerate(texts[place] for place in places):
            ids[row, : len(text)], mask[row, : len(text)] = text.ids, 1
            if traits.typed:
                types[row, : len(text)] = text.type_ids
        yield Batch(places, ids, types, mask)
        first += len(places)


def plain(tokenizer: Tokenizer) -> Tokenizer:
    """Without the padding and the cut that were saved with it."""
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # a marker such as </s> in a user's text stays text
    return tokenizer
