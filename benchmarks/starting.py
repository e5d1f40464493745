"""A cold `kgstore ask` on a new question, with Neo4j up, beside an earlier commit's.

python benchmarks/starting.py passages.jsonl dev.jsonl 2318dda [QUESTIONS]
"""

import sys
from itertools import islice
from statistics import median

from kgstore import OpenQuestionFile

from harness import COMMAND, at_commit, cpu, first_lines, run, scratch_store, seconds

PASSAGES, WARMING = 500, 3


def main(passages: str, questions: str, commit: str, count: str = "8") -> None:
    asked = [q.question for q in islice(OpenQuestionFile(questions), WARMING + int(count))]
    with scratch_store() as server, at_commit(commit) as then, at_commit("HEAD") as now:
        run("corpus", "add", first_lines(passages, PASSAGES, server.home / "passages.jsonl"))
        run("corpus", "extract")
        times = []
        for question in asked:
            times.append([])
            for python in (then, now):
                times[-1].append(seconds(python, COMMAND, "-q", "ask", question))
                run("delete", "--all")
    old, new = map(median, zip(*times[WARMING:], strict=True))
    print(f"{cpu()}: {new:.2f} s, and {old:.2f} s at {commit}: {new / old:.2f}x")


if __name__ == "__main__":
    main(*sys.argv[1:])
