"""A warm `ask`, beside that of another checkout, which has a .venv of its own.

python benchmarks/warm_asking.py FOLDER questions.jsonl CHECKOUT

Each has a new store. The first quarter of the questions warms it, and the two then take turns.
"""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean, median

ASKER = """
import resource, sys, time
from kgstore import KGStore
with KGStore() as store:
    store.add_to_corpus([sys.argv[1]], on_error=lambda _: None)
    store.extract_corpus()
    for question in sys.stdin:
        start = time.perf_counter()
        store.ask(question)
        taken = time.perf_counter() - start
        print(taken, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6, flush=True)
"""


def asker(stack, checkout, folder):
    programs = Path(checkout, ".venv/bin").absolute()
    home = stack.enter_context(tempfile.TemporaryDirectory())
    where = {"cwd": checkout, "env": os.environ | {"KGSTORE_HOME": home}, "text": True}
    stack.callback(subprocess.run, [programs / "kgstore", "db", "stop"], **where)
    command = [programs / "python", "-c", ASKER, Path(folder).absolute()]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    process = stack.enter_context(subprocess.Popen(command, **pipes, **where))

    def ask(question):
        print(question, file=process.stdin, flush=True)
        return tuple(map(float, process.stdout.readline().split()))

    return ask


def main(folder, file, other):
    questions = [json.loads(line)["question"] for line in Path(file).read_text().splitlines()]
    with ExitStack() as stack:
        askers = [asker(stack, each, folder) for each in (Path(__file__).parent.parent, other)]
        rows = [[ask(question) for ask in askers] for question in questions][len(questions) // 4 :]
    ours, theirs = ([row[side][0] for row in rows] for side in (0, 1))
    for name, average in (("mean", fmean), ("median", median)):
        a, b = average(ours), average(theirs)
        print(f"{name} of {len(rows)}: {a:.2f} s against {b:.2f} s, {a / b:.2f} times")
    print(f"peak memory: {rows[-1][0][1]:.2f} GB against {rows[-1][1][1]:.2f} GB")


if __name__ == "__main__":
    main(*sys.argv[1:])
