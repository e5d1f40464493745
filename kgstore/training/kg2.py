"""From question files, through the store, to trained KG² weights."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from kgstore.core.keys import content_key
from kgstore.core.progress import bar
from kgstore.core.streams import batched
from kgstore.models.encoder import TextEncoder
from kgstore.models.pool import POOL
from kgstore.models.source import ENCODER
from kgstore.pipeline.pipeline import Pipeline
from kgstore.runtime.saving import replacement, save_text
from kgstore.science.kg2 import features, source
from kgstore.science.kg2.features import Features
from kgstore.store.database import Database, Row
from kgstore.store.science import read_graphs
from kgstore.training.kg2_fitting import Example, Recipe, fit
from kgstore.training.questions import labelled
from kgstore.values.options import BuildOptions
from kgstore.values.question import Question

_GRAPHS_AT_ONCE = 128


def train(
    database: Database,
    files: Mapping[str, Iterable[Question]],
    out: Path,
    options: BuildOptions,
    recipe: Recipe,
) -> int:
    """Train on these questions' stored graphs, building those that are missing.

    Each file weighs the same, so that a small, hard set is not drowned by a large, easy one.
    Returns the number of questions.
    """
    sets = {name: labelled(name, questions) for name, questions in files.items()}
    everything = [question for questions in sets.values() for question in questions]
    (out / "features").mkdir(parents=True, exist_ok=True)
    pipeline = Pipeline(database, options, embed=False)
    try:
        pipeline.build(everything, None)
    finally:
        POOL.close_processes()

    encoder = TextEncoder.load(options)
    examples = []
    with bar("Reading graphs", len(everything), "graph") as progress:
        for questions in sets.values():
            weight = len(everything) / len(sets) / len(questions)
            for batch in batched(questions, _GRAPHS_AT_ONCE):
                stored = pipeline.graphs(batch)
                found = _features(database, [stored[q.key] for q in batch], encoder, out)
                examples += [
                    Example(arrays, question.labels.index(question.gold), weight)
                    for question, arrays in zip(batch, found, strict=True)
                ]
                progress.update(len(batch))
    fit(examples, encoder.piece_vectors, recipe, lambda net: net.save(out / source.WEIGHTS_FILE))
    record = {
        **asdict(recipe),
        "encoder": ENCODER.name,
        "encoder_revision": ENCODER.revision,
        "extractor": options.extractor,
        "questions": {Path(name).name: len(questions) for name, questions in sets.items()},
    }
    save_text(out / "training.json", json.dumps(record, indent=2) + "\n")
    return len(examples)


def _features(
    database: Database, graphs: Sequence[Row], encoder: TextEncoder, out: Path
) -> list[Features]:
    """Encoding takes longer than training, so its results are kept for the next run."""
    paths = {graph["kg_key"]: _features_file(graph, out) for graph in graphs}
    unread = read_graphs(database, [key for key, path in paths.items() if not path.exists()])
    for graph, arrays in zip(unread, features.featurize(unread, encoder), strict=True):
        with replacement(paths[graph.key]) as target, target.open("wb") as file:
            np.savez_compressed(file, **vars(arrays))
    return [_load(paths[graph["kg_key"]]) for graph in graphs]


def _features_file(graph: Row, out: Path) -> Path:
    name = content_key(graph["kg_key"], graph["corpus_version"], features.VERSION)
    return out / "features" / f"{name}.npz"


def _load(path: Path) -> Features:
    with np.load(path) as saved:
        plain = {"keys": saved["keys"].tolist(), "negated": bool(saved["negated"])}
        return Features(**{**saved, **plain})
