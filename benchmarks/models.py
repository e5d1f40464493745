"""Generating and scoring graphs with `--preset paper`, beside plain transformers. Needs no Neo4j.

python benchmarks/models.py socialIQa_v1.4_dev.jsonl [--questions 32] [--device cuda] [--random]

With --random it needs no network: the model has SmolLM2-360M's shape and random weights.
"""

import tempfile
import time
from itertools import islice
from pathlib import Path

import click

from kgstore import BuildOptions, Question, QuestionFile
from kgstore.commonsense.builder import Builder
from kgstore.commonsense.formats import Phrases
from kgstore.commonsense.model import KnowledgeModel
from kgstore.commonsense.planning import from_whole
from kgstore.commonsense.source import resolve
from kgstore.commonsense.wording import read_question
from kgstore.models.hardware import FLOATS
from kgstore.models.loading import load_pretrained
from kgstore.values.commonsense import CommonsenseGraph
from kgstore.values.relations import SOCIAL

import peers
import synthetic
from harness import apart, gpu_peak_gb

OURS, LOOP = "kgstore", "the loop"
CONTENDERS = {
    OURS: (KnowledgeModel, "auto"),
    "kgstore, not quantized": (KnowledgeModel, FLOATS),
    "well-batched calls": (peers.Batched, FLOATS),
    LOOP: (peers.Loop, FLOATS),
}


def timed(
    name: str, questions: list[Question], model: str | None, device: str
) -> tuple[float, list[set[str]], float]:
    """Seconds a question once warm, each question's inferences, and GB on the GPU."""
    (kind, precision), source = CONTENDERS[name], resolve(model)
    loaded = load_pretrained(source.folder(), source.adapter, device=device, precision=precision)
    builder = Builder(kind(loaded, Phrases()), BuildOptions(preset="paper"))

    def build(some: list[Question]) -> list[CommonsenseGraph]:
        plans = [from_whole(q.context, read_question(q.context, q.question), SOCIAL) for q in some]
        return builder.build(some, plans, {})

    build([Question(context="Ana won.", question="Why?", choices=("luck", "work"))])
    began = time.perf_counter()
    graphs = build(questions)
    seconds = (time.perf_counter() - began) / len(questions)
    return seconds, [{node.text for node in graph.inferences} for graph in graphs], gpu_peak_gb()


@click.command()
@click.argument("path")
@click.option("--questions", "count", default=32)
@click.option("--loop-questions", type=int, help="Fewer for the loop, which gains nothing by more.")
@click.option("--device", default="auto")
@click.option("--random", is_flag=True)
def main(path: str, count: int, loop_questions: int | None, device: str, random: bool) -> None:
    questions = list(islice(QuestionFile(path), count))
    with tempfile.TemporaryDirectory() as folder:
        model = str(synthetic.language_model(questions, Path(folder))) if random else None
        runs = {
            name: apart(
                timed, name, questions[: loop_questions if name == LOOP else None], model, device
            )
            for name in CONTENDERS
        }
    (ours, our_texts, _), _ = runs[OURS]
    for name, ((seconds, texts, on_gpu), peak) in runs.items():
        same = sum(len(a & b) for a, b in zip(texts, our_texts, strict=False))
        print(
            f"{name}, {len(texts)} questions: {seconds:.3f} s each, {seconds / ours:.1f}x ours; "
            f"peak {peak:.1f} GB, on the GPU {on_gpu:.1f}; "
            f"{same / sum(map(len, texts)):.0%} of its inferences are kgstore's"
        )


if __name__ == "__main__":
    main()
