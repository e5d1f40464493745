"""Whether `answer` with four choices is right as often as `ask`'s best guess with none.

python experiments/choices.py multihop/2wiki/dev.jsonl --corpus 2wiki --count 16
python experiments/choices.py ARC-Challenge-Dev.jsonl --corpus pool --own-choices --baseline

The corpus must be extracted. The wrong choices are the other thing of a comparison; then up to two
names, dates or numbers from the question's own passages; then like answers to other questions.
"""

import json
import random
import re
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import click

from kgstore import BuildOptions, KGStore, Question, QuestionFile
from kgstore.asking.comparisons import pair_in
from kgstore.evaluation.open_questions import f1
from kgstore.extraction.question_names import masked
from kgstore.pipeline.asker import OpenAsker

KINDS = {
    "date": r"(?:\d\d? )?[A-Z][a-z]{2,8} (?:\d\d?, )?\d{4}",
    "number": r"\d[\d,.]*\d|\d",
    "name": r"[A-Z]\w+(?: [A-Z]\w+)+|[A-Z]\w+$",
}
RIGHT = 0.5


def records(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def kind_of(answer: str) -> str | None:
    return next((kind for kind, shape in KINDS.items() if re.search(shape, answer)), None)


def with_choices(row: dict, rows: list[dict], passages: dict[str, str]) -> Question:
    gold, chance = row["answers"][0], random.Random(row["id"])
    choices, kind = [gold], kind_of(gold)

    def add(candidates: list[str], most: int) -> None:
        for text in chance.sample(candidates, len(candidates)):
            if len(choices) < most and f1(text, [*choices, *row["answers"]]) < RIGHT:
                choices.append(text)

    if gold in ("yes", "no"):
        choices = ["yes", "no"]
    else:
        if pair := pair_in(masked(row["question"]), "or"):
            add([min(pair.things, key=lambda thing: f1(thing, [gold]))], 2)
        own = " ".join(passages[key] for key in row["supports"])
        found = re.findall(KINDS[kind], own) if kind else []
        add([text for text in found if text not in row["question"]], 3)
        others = [r["answers"][0] for r in rows if r["answers"][0] not in ("yes", "no")]
        add([text for text in others if kind_of(text) == kind], 4)
        add(others, 4)
        chance.shuffle(choices)
    return Question(question=row["question"], choices=choices, gold="ABCD"[choices.index(gold)])


@click.command()
@click.argument("file", type=Path)
@click.option("--corpus", required=True)
@click.option("--count", type=int, help="Only the first so many.")
@click.option("--own-choices", is_flag=True, help="The file's questions have choices already.")
@click.option("--baseline", is_flag=True, help="First answer with no walk, on new questions.")
def main(file: Path, corpus: str, count: int | None, own_choices: bool, baseline: bool) -> None:
    right = Counter[str]()
    with KGStore(BuildOptions(corpus=corpus)) as store:
        if own_choices:
            questions = list(QuestionFile(file))[:count]
        else:
            rows = records(file)
            passages = {p["id"]: p["text"] for p in records(file.with_name("passages.jsonl"))}
            questions = [with_choices(row, rows, passages) for row in rows[:count]]
            for row in rows[:count]:
                guess = store.ask(row["question"]).best_guess
                right["best_guess"] += f1(guess, row["answers"]) >= RIGHT
        if baseline:
            with patch.object(OpenAsker, "can_read", return_value=False):
                right["no walk"] = sum(r.answer == r.gold for r in store.answer_all(questions))
        for result in store.answer_all(questions):
            scores = {choice.label: choice.score for choice in result.choices}
            for level in store.explain(result.id).levels:
                scores[level.choice] -= level.scorers.get("readings", 0)
            right["answer"] += result.answer == result.gold
            right["answer, gamma_r = 0"] += max(scores, key=scores.__getitem__) == result.gold
    print(f"Of {len(questions)}: {dict(right)}")


if __name__ == "__main__":
    main()
