"""BLEU-2 on ATOMIC by COMET's protocol: each of 10 beams against all of its references.

python experiments/bleu.py v4_atomic_dev.csv [--events 100] [--model NAME]

An event's relation is skipped when over a third of its references are "none". People get names,
as in any build, and references get the same ones. Case and punctuation are ignored.
"""

import random
import re
from pathlib import Path
from statistics import fmean, stdev

import click
from nltk.translate.bleu_score import SmoothingFunction, sentence_bleu

from kgstore import BuildOptions
from kgstore.commonsense import names
from kgstore.commonsense.model import KnowledgeModel
from kgstore.commonsense.source import resolve
from kgstore.commonsense.wording import Cast
from kgstore.training.atomic import read_atomic
from kgstore.values.options import Decoding
from kgstore.values.relations import OTHERS, RELATIONS

PEOPLE = ("Alex", "Jordan", "Casey")


def words(text: str) -> list[str]:
    return re.findall(r"'s|\w+", text.lower())


def bleu(references: list[str], generated: str) -> float:
    return sentence_bleu(
        list(map(words, references)), words(generated), (0.5, 0.5), SmoothingFunction().method1
    )


@click.command()
@click.argument("path", type=Path)
@click.option("--events", default=100, help="A random sample of so many.")
@click.option("--model")
def main(path: Path, events: int, model: str | None) -> None:
    atomic = read_atomic(path)
    comet = KnowledgeModel.load(resolve(model), BuildOptions())
    cast = Cast(PEOPLE[0], OTHERS, PEOPLE)
    situations, references = [], []
    for event in random.Random(0).sample(sorted(atomic), events):
        asked = {
            relation: [names.restore(tail, PEOPLE) for tail in tails]
            for relation, tails in atomic[event].items()
            if 3 * sum(words(tail) == ["none"] for tail in tails) <= len(tails)
        }
        text = names.restore(event.replace("___", "something"), PEOPLE)
        if asked:
            situations.append([comet.format.prompt(text, RELATIONS[r], cast) for r in asked])
            references.append(list(asked.values()))
    beams = iter(comet.generate(situations, Decoding.parse("beam-10"), 0))
    by_event = [
        [
            100 * bleu(tails, comet.format.read(beam.tail, cast))
            for tails in by_relation
            for beam in next(beams)
        ]
        for by_relation in references
    ]
    scores = [score for event in by_event for score in event]
    error = stdev(map(fmean, by_event)) / len(by_event) ** 0.5
    print(f"BLEU-2 {fmean(scores):.1f} ± {error:.1f}, of {len(scores)} beams for {events} events")


if __name__ == "__main__":
    main()
