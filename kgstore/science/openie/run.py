"""Extracting tuples without the store."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from os import PathLike
from pathlib import Path

from kgstore.evaluation import carb
from kgstore.files import TextFile
from kgstore.options import EXTRACTORS, check_choice
from kgstore.progress import bar
from kgstore.science.graph import Extraction
from kgstore.science.openie.extractor import extract_distinct, open_extractor
from kgstore.streams import batched

_BATCH = 128


def extract(
    lines: Iterable[str], extractor: str = EXTRACTORS[0]
) -> Iterator[tuple[str, list[Extraction]]]:
    """Each sentence of a text, given whole or line by line, with its tuples."""
    from kgstore.science.sentences import sentences

    found = sentences(lines.splitlines() if isinstance(lines, str) else lines)
    return _each((text for _, text in found), extractor)


def evaluate_extractor(
    gold: str | PathLike[str],
    extractor: str = EXTRACTORS[0],
    *,
    limit: int | None = None,
    encoding: str = "utf-8",
) -> carb.ExtractionScore:
    """Score an extractor against a file of CaRB's gold tuples."""
    facts = dict(list(carb.read_gold(TextFile(Path(gold), encoding)).items())[:limit])
    predicted = []
    with bar("Extracting", len(facts), "sentence") as progress:
        for _, tuples in _each(facts, extractor):
            predicted.append(tuples)
            progress.update()
    return carb.score(facts, predicted)


def _each(sentences: Iterable[str], name: str) -> Iterator[tuple[str, list[Extraction]]]:
    check_choice("extractor", name, EXTRACTORS)
    with closing(open_extractor(name)) as extractor:
        for batch in batched(sentences, _BATCH):
            yield from zip(batch, extract_distinct(extractor, batch), strict=True)
