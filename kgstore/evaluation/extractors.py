"""Measuring an extractor."""

from os import PathLike
from pathlib import Path

from kgstore.core.files import TextFile
from kgstore.core.progress import bar
from kgstore.corpus.tuples import with_tuples
from kgstore.evaluation import carb
from kgstore.values.options import EXTRACTORS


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
        for _, tuples in with_tuples((("", sentence) for sentence in facts), extractor):
            predicted.append(tuples)
            progress.update()
    return carb.score(facts, predicted)
