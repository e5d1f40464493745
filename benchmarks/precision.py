"""Default builds beside the same in fp32: their time once warm, and their answers.

python benchmarks/precision.py socialIQa_v1.4_dev.jsonl ARC-Challenge-Dev.jsonl corpus/ [N] [M]

It takes N and M random questions of the two files. No switch holds ONNX Runtime to AVX2,
so that figure needs a CPU without AVX-512.
"""

import random
import sys
from statistics import fmean

from harness import apart, cpu, run, scratch_store, seconds

WARMING = 4


def built(path: str, count: int, precision: str) -> tuple[float, list[tuple[str, str]]]:
    """Seconds a question, and each one's answer and gold label."""
    from kgstore import BuildOptions, KGStore, QuestionFile

    questions = random.Random(0).sample(list(QuestionFile(path)), count + WARMING)
    with KGStore(BuildOptions(precision=precision, device="cpu")) as store:
        store.build(questions[count:])
        taken = seconds(store.build, questions[:count])
        return taken / count, [(r.answer, r.gold) for r in store.answer_all(questions[:count])]


def main(social: str, science: str, corpus: str, *counts: str) -> None:
    print(cpu())
    sets = dict(zip((social, science), map(int, counts or (200, 100)), strict=True))
    runs = {}
    for precision in ("auto", "fp32"):
        with scratch_store():  # one each, or the second would find its sentences extracted
            run("corpus", "add", corpus)
            for path, count in sets.items():
                runs[path, precision] = apart(built, path, count, precision)
    for name, path in (("commonsense", social), ("science", science)):
        ((quick, ours), peak), ((slow, exact), _) = runs[path, "auto"], runs[path, "fp32"]
        right = [fmean(answer == gold for answer, gold in found) for found in (ours, exact)]
        same = fmean(one == other for one, other in zip(ours, exact, strict=True))
        print(
            f"{name}, {len(ours)} questions: {quick:.2f} s each in {peak:.1f} GB, and {slow:.2f} s "
            f"in fp32: {slow / quick:.2f}x. Right: {right[0]:.1%} and {right[1]:.1%}. "
            f"The same answer: {same:.1%}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
