"""What is asked of a corpus. It goes unchanged from the command, route or tool to the builder."""

from dataclasses import dataclass, field

from kgstore.values.asking import OpenQuestion
from kgstore.values.options import Reasoning


@dataclass(frozen=True)
class Request:
    question: OpenQuestion
    reasoning: Reasoning = field(default_factory=Reasoning)
    top: int = 5
    """How many passages a search gives."""
    wait: bool = True
    """Whether all that the corpus lacks is extracted first, or only its shortest documents."""
