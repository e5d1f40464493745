"""The one judge that both kinds of question share. Stored answers never load it, or torch."""

from functools import cached_property
from typing import TYPE_CHECKING

from kgstore.lm import source
from kgstore.options import BuildOptions

if TYPE_CHECKING:
    from kgstore.lm.judge import Judge


class LazyJudge:
    def __init__(self, options: BuildOptions) -> None:
        self._options = options
        self._source = source.optional(options.judge, source.JUDGE)
        self.digest = self._source.digest if self._source else None

    @cached_property
    def model(self) -> "Judge | None":
        from kgstore.lm.judge import Judge

        return Judge.load(self._source, self._options) if self._source else None
