"""Indexing beside another checkout's, and a timeline as its corpus grows.

python benchmarks/entities.py FOLDER CHECKOUT WARM-UP-FOLDER

The checkout has a .venv of its own. Each side has a new store, and warms it and its models on
another folder. The timeline has the same 20 rows before and after FOLDER joins its corpus.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import ROOT, cpu

PROGRAM = """
import statistics, sys, time
from kgstore import KGStore

def seconds(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began

def index(folder):
    store.add_to_corpus([folder], on_error=lambda _: None)
    store.extract_corpus()

def timelines():
    for topic in ("Ottilie Varga", "quince harvest") if hasattr(store, "timeline") else ():
        assert store.timeline(topic).total == 20
        taken = statistics.median([seconds(store.timeline, topic) for _ in range(60)][30:])
        size = store.corpora()[0]["sentences"]
        print(f"timeline of {topic}, {size:,} sentences: {1000 * taken:.0f} ms", file=sys.stderr)

with KGStore() as store:
    index(sys.argv[2])
    index(sys.argv[3])
    timelines()
    print(seconds(index, sys.argv[1]))
    timelines()
"""


def indexing(checkout: Path, *folders: str) -> float:
    programs = checkout.absolute() / ".venv/bin"
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as own:
        lines = (f"Ottilie Varga led the quince harvest in {year}." for year in range(2000, 2020))
        Path(own, "harvests.txt").write_text("\n\n".join(lines))
        where = {"cwd": checkout, "env": os.environ | {"KGSTORE_HOME": home}}
        paths = [*(Path(folder).absolute() for folder in folders), own]
        try:
            return float(
                subprocess.check_output([programs / "python", "-c", PROGRAM, *paths], **where)
            )
        finally:
            subprocess.run([programs / "kgstore", "-q", "db", "stop"], **where)


if __name__ == "__main__":
    folder, other, warm_up = sys.argv[1:]
    ours, theirs = (indexing(each, folder, warm_up) for each in (ROOT, Path(other)))
    print(f"{cpu()}: {ours:.1f} s against {theirs:.1f} s, {ours / theirs:.2f} times")
