"""Default builds beside the same in fp32: their time once warm, and their answers.

python benchmarks/precision.py socialIQa_v1.4_dev.jsonl ARC-Challenge-Dev.jsonl corpus/ [N] [M]

It takes N and M random questions of the two files. Science is also built with `--vectors scoring`,
which skips what cannot change an answer. No switch holds ONNX Runtime to AVX2, so that figure needs
a CPU without AVX-512.
"""

import random
import sys
from statistics import fmean

from harness import apart, cpu, run, scratch_store, seconds

WARMING = 4
EXACT = "fp32"
WAYS = {EXACT: {"precision": EXACT}, "default": {}, "scoring": {"vectors": "scoring"}}


def built(path: str, count: int, options: dict) -> tuple[float, list[tuple[str, str]]]:
    """Seconds a question, and each one's answer and gold label."""
    from kgstore import BuildOptions, KGStore, QuestionFile

    questions = random.Random(0).sample(list(QuestionFile(path)), count + WARMING)
    with KGStore(BuildOptions(**options, device="cpu")) as store:
        store.build(questions[count:])
        taken = seconds(store.build, questions[:count])
        return taken / count, [(r.answer, r.gold) for r in store.answer_all(questions[:count])]


def compare(name: str, path: str, count: int, corpora: list[str], ways: tuple[str, ...]) -> None:
    runs = {}
    for way in ways if count else ():
        with scratch_store():  # one each, or the next would find its sentences extracted
            for corpus in corpora:
                run("corpus", "add", corpus)
            runs[way], peak = apart(built, path, count, WAYS[way])
        (taken, found), (slow, exact) = runs[way], runs[EXACT]
        right = fmean(answer == gold for answer, gold in found)
        same = fmean(one == other for one, other in zip(found, exact, strict=True))
        print(
            f"{name}, {count} questions, {way}: {taken:.2f} s each in {peak:.1f} GB, "
            f"{slow / taken:.2f}x. Right: {right:.1%}. The same answer: {same:.1%}",
            flush=True,
        )


def main(social: str, science: str, corpus: str, *counts: str) -> None:
    print(cpu())
    social_count, science_count = map(int, counts or (200, 100))
    compare("commonsense", social, social_count, [], (EXACT, "default"))
    compare("science", science, science_count, [corpus], tuple(WAYS))


if __name__ == "__main__":
    main(*sys.argv[1:])
