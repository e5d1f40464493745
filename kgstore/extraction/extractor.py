"""What an extractor does, and opening one by name."""

from collections.abc import Sequence
from operator import methodcaller
from typing import Protocol

from kgstore.core.progress import log
from kgstore.extraction import syntax
from kgstore.extraction.context import MAX_SENTENCE_CHARACTERS, usable_context
from kgstore.models.pool import POOL, Loadable
from kgstore.values.tuples import Extraction

VERSION = 2
"""Raise it when an extractor would give other tuples: stored ones are then not reused."""


class Extractor(Protocol):
    def extract(
        self, sentences: Sequence[str], before: Sequence[str] = ()
    ) -> Sequence[list[Extraction] | None]:
        """None where it ran out of time. `before`, if given, has each one's previous sentence."""

    def close(self) -> None: ...


def versioned(name: str) -> str:
    """Names all that makes this extractor's tuples: "parse@2+en_core_web_sm-3.8.0"."""
    return f"{name}@{VERSION}+{syntax.identity()}" if name == "parse" else f"{name}@{VERSION}"


def open_extractor(name: str) -> Extractor:
    if name == "parse":
        from kgstore.extraction.parse import ParseExtractor

        return ParseExtractor()
    if name == "stanford":
        from kgstore.extraction.stanford import StanfordExtractor

        return StanfordExtractor()
    from kgstore.extraction.stanford_package import PackageExtractor

    return PackageExtractor()


def extract_distinct(
    name: str, sentences: Sequence[str], before: Sequence[str] | None = None
) -> list[list[Extraction] | None]:
    """Each sentence's tuples by the extractor of this name; None where it ran out of time.

    `before` has each sentence's previous one, or "". Repeats are read once, and a sentence past
    the limit gets no tuples.
    """
    pairs = list(zip(sentences, usable_context(sentences, before), strict=True))
    distinct = [pair for pair in dict.fromkeys(pairs) if len(pair[0]) <= MAX_SENTENCE_CHARACTERS]
    for long in (sentence for sentence in sentences if len(sentence) > MAX_SENTENCE_CHARACTERS):
        log.warning(
            "No tuples for a sentence over %d characters: %s…", MAX_SENTENCE_CHARACTERS, long[:50]
        )
    # Its memory is the parser's or another process's, and so no part of the budget.
    close = None if name == "parse" else methodcaller("close")
    with POOL.using(Loadable(name, lambda: open_extractor(name), lambda: 0, close)) as extractor:
        tuples = extractor.extract([text for text, _ in distinct], [e for _, e in distinct])
    found = dict(zip(distinct, tuples, strict=True))
    return [found.get(pair, []) for pair in pairs]
