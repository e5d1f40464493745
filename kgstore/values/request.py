"""What is asked of a corpus. It goes unchanged from the command, route or tool to the builder."""

from collections.abc import Callable
from dataclasses import dataclass, field

from kgstore.values.asking import OpenQuestion
from kgstore.values.options import Reasoning
from kgstore.values.replies import Draft


@dataclass(frozen=True)
class Request:
    question: OpenQuestion
    reasoning: Reasoning = field(default_factory=Reasoning)
    top: int = 5
    """How many passages a search gives."""
    wait: bool = True
    """Whether all that the corpus lacks is extracted first, or only its shortest documents."""
    on_draft: Callable[[Draft], object] | None = field(default=None, compare=False)
    """Is given a language model's answer as it grows."""
    store: bool = True
    """Whether the question and its graph are kept."""
    extract: bool = True
    """False if the caller has seen to what `wait` is about, with `KGStore.extract_for`."""
