"""Batches that fit the device."""

from collections.abc import Callable
from typing import TypeVar

import torch

from kgstore.core.errors import SetupError
from kgstore.core.progress import log

_CARD_BYTES_PER_SCALE = 3e9
_LARGEST_SCALE = 16
T = TypeVar("T")


def batch_scale(device: torch.device | str) -> int:
    """How many times a CPU's batch it takes. A card's size decides, so that runs repeat."""
    if torch.device(device).type != "cuda":
        return 1
    memory = torch.cuda.get_device_properties(device).total_memory
    return max(1, min(_LARGEST_SCALE, int(memory / _CARD_BYTES_PER_SCALE)))


class Budget:
    """The size of a batch, which halves for good whenever the device runs out of memory."""

    def __init__(self, on_cpu: int, device: torch.device) -> None:
        self._size = on_cpu * batch_scale(device)

    def spend(self, work: Callable[[int], T]) -> T:
        """Call `work` with the size, and again with a smaller one until it fits."""
        while True:
            try:
                return work(self._size)
            except torch.OutOfMemoryError:
                if self._size == 1:
                    raise SetupError(
                        "The GPU is out of memory even for one text. Free some, or use "
                        "--device cpu."
                    ) from None
            # Out here the error is gone, and with it the tensors that its frames held.
            self._size //= 2
            torch.cuda.empty_cache()
            log.info("The GPU ran out of memory. Going on with smaller batches.")
