"""Train an adapter for the reranker, on passages and on sentences, against hard negatives.

python experiments/train_reranker.py OUT MINUTES FOLDER ...

Each folder has `train.jsonl`, and `train-docs/` or `passages.jsonl`.
`--reranker OUT` uses the result.
"""

import json
import random
import sys
from collections import Counter
from functools import cache
from math import log
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from kgstore.documents.reading import read
from kgstore.language.words import spaced, stems
from kgstore.models.source import RERANKER
from kgstore.training.tuning import Files, Recipe, Tuning

QUESTIONS_A_STEP, WINDOW = 4, 224
RIVALS = {"passage": 3, "sentence": 5}


@cache
def words(text):
    return set(stems(text))


def held(text, other):
    return len(words(text) & words(other)) / (len(words(text)) or 1)


@cache
def passages_of(path):
    return list(read(path, "utf-8", print))


def rivals(question, texts, count):
    """Half share the question's rarest words. With only those, it learns to shun such words."""
    holders = Counter(word for text in texts for word in words(text) & words(question))
    rarity = {word: log(1 + len(texts) / n) for word, n in holders.items()}
    ranked = sorted(texts, key=lambda t: -sum(rarity[w] for w in words(t) & rarity.keys()))
    hard, rest = ranked[: count // 2], ranked[count // 2 :]
    return hard + random.Random(question).sample(rest, min(len(rest), count - len(hard)))


def text_of(passage):
    own = " ".join(statement.text for statement in passage.statements)
    return spaced(f"{passage.heading or passage.title}\n{own}")


def sentences_of(passages):
    for passage in passages:
        subject = passage.heading.rpartition(" > ")[2] or passage.title
        for statement in passage.statements:
            yield statement, spaced(f"{subject}: " * bool(subject) + statement.text)


def examples(folder):
    """Each is a question, and texts of which the first is right. A wrong one has no evidence."""
    for row in map(json.loads, (folder / "train.jsonl").read_text().splitlines()):
        question, answers = row["question"], row["answers"]
        if "supports" in row:
            passages = [
                p for p in passages_of(folder / "passages.jsonl") if p.record in row["supports"]
            ]
            evidence = [s.text for s, _ in sentences_of(passages) if answers[0] in s.text]
        else:
            passages, evidence = passages_of(folder / "train-docs" / row["scope"]), row["evidence"]
        sentences = dict(sentences_of(passages))
        right = {
            s: max((held(a, s.text) for a in answers), default=0) + 0.3 * held(question, s.text)
            for s in sentences
            if any(held(s.original or s.text, e) > 0.85 or held(e, s.text) > 0.95 for e in evidence)
        }
        if not right:
            continue
        best = max(right, key=right.get)
        wrong = [text for s, text in sentences.items() if s not in right]
        yield question, [sentences[best], *rivals(question, wrong, RIVALS["sentence"])]
        if len(wrong := [p for p in passages if right.keys().isdisjoint(p.statements)]) > 5:
            own = next(text_of(p) for p in passages if best in p.statements)
            yield question, [own, *rivals(question, list(map(text_of, wrong)), RIVALS["passage"])]


def main(out, minutes, *folders):
    sets = [[e for e in examples(Path(folder)) if e[1][1:]] for folder in folders]
    print("Examples:", *map(len, sets), flush=True)
    recipe = Recipe(RERANKER.base, float(minutes), RERANKER.revision, learning_rate=2e-4, layers=3)
    base, recipe = recipe.pinned()
    tokenizer = AutoTokenizer.from_pretrained(base)
    network = AutoModelForSequenceClassification.from_pretrained(base)

    def loss_at(step):
        chance, losses = random.Random(step), []
        for _ in range(QUESTIONS_A_STEP):
            question, texts = chance.choice(chance.choices(sets, [len(s) ** 0.5 for s in sets])[0])
            pairs = [question] * len(texts), texts
            given = tokenizer(
                *pairs, padding=True, truncation=True, max_length=WINDOW, return_tensors="pt"
            )
            losses.append(-(network(**given).logits[:, 0] / 2).log_softmax(0)[0])
        return torch.stack(losses).mean(), QUESTIONS_A_STEP

    print(Tuning(network, Files(tuple(map(Path, folders)), Path(out)), recipe).run(loss_at, None))


if __name__ == "__main__":
    main(*sys.argv[1:])
