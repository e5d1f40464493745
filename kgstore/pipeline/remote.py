"""Leaving the models' work to a process that has them loaded."""

from collections.abc import Sequence
from typing import Protocol

from kgstore.commonsense.situations import Wanted
from kgstore.values.options import BuildOptions
from kgstore.values.question import Question
from kgstore.values.replies import Reply, Search
from kgstore.values.request import Request


class Remote(Protocol):
    """What it declines or fails to do, the store does itself, and so fails in the usual words."""

    def ask(self, options: BuildOptions, request: Request) -> Reply | None: ...

    def search(self, options: BuildOptions, request: Request) -> Search | None: ...

    def build(self, options: BuildOptions, questions: Sequence[Question]) -> int:
        """Returns how many it built. This and the rest only store graphs, for the store to read."""

    def infer(self, options: BuildOptions, texts: Sequence[str], wanted: Wanted) -> None: ...

    def emotions(self, options: BuildOptions, story: str, character: str) -> None: ...
