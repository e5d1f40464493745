"""Extracting tuples without the store."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from kgstore.core.streams import batched
from kgstore.extraction.extractor import extract_distinct
from kgstore.models.pool import POOL
from kgstore.values.options import EXTRACTORS, check_choice
from kgstore.values.tuples import Extraction

_BATCH = 128


def extract(
    lines: Iterable[str], extractor: str = EXTRACTORS[0]
) -> Iterator[tuple[str, list[Extraction]]]:
    """Each sentence of a text, given whole or line by line, with its tuples."""
    from kgstore.documents.sentences import sentences

    found = sentences(lines.splitlines() if isinstance(lines, str) else lines)
    return with_tuples(pairwise(chain([""], (text for _, text in found))), extractor)


def with_tuples(
    sentences: Iterable[tuple[str, str]], name: str
) -> Iterator[tuple[str, list[Extraction]]]:
    """`sentences` are pairs: the previous sentence or "", and the sentence to read."""
    check_choice("extractor", name, EXTRACTORS)
    try:
        for batch in batched(sentences, _BATCH):
            before, texts = zip(*batch, strict=True)
            found = extract_distinct(name, texts, before)
            yield from zip(texts, (tuples or [] for tuples in found), strict=True)
    finally:
        POOL.close_processes()
