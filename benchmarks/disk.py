"""The disk that a science question takes: by default, with `--vectors scoring`, and at a commit.

python benchmarks/disk.py corpus/ ARC-Challenge-Dev.jsonl 8e41c3b [QUESTIONS]

The judge and the reader are left out: they add five numbers to a hypothesis.
"""

import sys

from harness import COMMAND, at_commit, disk_mb, first_lines, scratch_store

FIRST = 4  # they make each of the store's files take its first pages


def megabytes(commit: str, corpus: str, questions: str, count: int, *options: str) -> float:
    with scratch_store(started=False) as server, at_commit(commit) as python:
        python(COMMAND, "-q", "corpus", "add", corpus)
        sizes = []
        for lines in (FIRST, FIRST + count):
            file = first_lines(questions, lines, server.home / "questions.jsonl")
            python(COMMAND, "-q", "build", file, "--judge", "none", "--reader", "none", *options)
            sizes.append(disk_mb(server))
    return (sizes[1] - sizes[0]) / count


def main(corpus: str, questions: str, commit: str, count: str = "64") -> None:
    then = megabytes(commit, corpus, questions, int(count))
    print(f"at {commit}: {then:.3f} MB a question", flush=True)
    for vectors in ("scoring", "all"):
        now = megabytes("HEAD", corpus, questions, int(count), "--vectors", vectors)
        print(f"--vectors {vectors}: {now:.3f} MB, {now / then:.2f}x", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
