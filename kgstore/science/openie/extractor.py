"""What an extractor does, and opening one by name."""

from collections.abc import Sequence
from typing import Protocol

from kgstore.progress import log
from kgstore.science.graph import Extraction

VERSION = 1
"""Raise it when an extractor would give other tuples: stored ones are then not reused."""
MAX_SENTENCE_CHARACTERS = 1000


class Extractor(Protocol):
    def extract(self, sentences: Sequence[str]) -> list[list[Extraction]]: ...

    def close(self) -> None: ...


def versioned(name: str) -> str:
    return f"{name}@{VERSION}"


def open_extractor(name: str) -> Extractor:
    if name == "parse":
        from kgstore.science.openie.parse import ParseExtractor

        return ParseExtractor()
    if name == "stanford":
        from kgstore.science.openie.stanford import StanfordExtractor

        return StanfordExtractor()
    from kgstore.science.openie.stanford_package import PackageExtractor

    return PackageExtractor()


def extract_distinct(extractor: Extractor, sentences: Sequence[str]) -> list[list[Extraction]]:
    """Each sentence's tuples. Repeats are read once, and one past the limit gets none."""
    distinct = [s for s in dict.fromkeys(sentences) if len(s) <= MAX_SENTENCE_CHARACTERS]
    if long := sum(len(sentence) > MAX_SENTENCE_CHARACTERS for sentence in sentences):
        log.warning(
            "%d sentence(s) over %d characters got no tuples.", long, MAX_SENTENCE_CHARACTERS
        )
    found = dict(zip(distinct, extractor.extract(distinct), strict=True))
    return [found.get(sentence, []) for sentence in sentences]
