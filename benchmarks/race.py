"""kgstore beside Haystack, with the same three models, and beside those models alone.

python benchmarks/race.py FOLDER WARM-UP-FOLDER VENV [CHECKOUT]

A folder has `docs` and `questions.jsonl`. Haystack is installed in VENV, if it is not there.
CHECKOUT is an earlier kgstore with a .venv of its own, whose direct search is timed too.
Each side first indexes the warm-up folder and answers some of its questions. They then take turns.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean, median
from types import SimpleNamespace

import psutil
from tabulate import tabulate

from kgstore import OpenQuestionFile
from kgstore.evaluation.usefulness import is_found, is_useful
from kgstore.models import source
from kgstore.runtime.server import Server

from harness import ROOT, cpu

PEER = (
    "haystack-ai==3.4.1",
    "sentence-transformers-haystack==2.0.0",
    "transformers-haystack==0.3.0",
)
OURS, FLOOR, EARLIER = "kgstore", "Its models alone", "The earlier kgstore"
DEFAULT, FASTEST = "Haystack", "Haystack in int8"
SEARCH_ROUNDS = 5


class Side:
    def __init__(self, stack: ExitStack, venv: Path, *racer: object) -> None:
        self.server = Server(stack.enter_context(tempfile.TemporaryDirectory()))
        stack.callback(self.server.stop)
        command = [venv.absolute() / "bin/python", "-P", ROOT / "benchmarks/racers.py", *racer]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        environment = os.environ | {"KGSTORE_HOME": str(self.server.home)}
        self.process = stack.enter_context(subprocess.Popen(command, env=environment, **pipes))
        self.gigabytes = 0.0

    def call(self, *call: str) -> tuple[float, dict]:
        """Its seconds, and its result."""
        print(json.dumps(call), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def weigh(self) -> None:
        pids = [own.pid for own in (self.process, self.server.status()) if own]
        held = sum(psutil.Process(pid).memory_info().rss for pid in pids)
        self.gigabytes = max(self.gigabytes, held / 1e9)


def haystack(venv: Path) -> Path:
    if not venv.exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run(
            [venv / "bin/pip", "install", *PEER, "sentence-transformers[onnx]"], check=True
        )
    return venv


def quality(questions: list, replies: list[dict]) -> list[str]:
    """Of the questions that have an answer: useful, wrong, and in the top five."""
    rows = []
    for question, fields in zip(questions, replies, strict=True):
        reply = json.loads(json.dumps(fields), object_hook=lambda own: SimpleNamespace(**own))
        if question.gold.get("needs"):
            useful = is_useful(question, reply)
            wrong = reply.answer is not None and not useful
            rows.append((useful, wrong, is_found(question, reply.passages[:5])))
    return [f"{sum(column)} of {len(rows)}" for column in zip(*rows, strict=True)]


def main(folder: str, warm_up: str, venv: str, checkout: str = "") -> None:
    questions, warming = (
        list(OpenQuestionFile(Path(f, "questions.jsonl"))) for f in (folder, warm_up)
    )
    models = [model.name for model in (source.ENCODER, source.RERANKER, source.SPAN_READER)]
    peer, indexing, asking = haystack(Path(venv)), {}, defaultdict(list)
    racers = {
        OURS: (Path(sys.prefix), "RecordingRacer"),
        DEFAULT: (peer, "HaystackRacer", *models),
        FASTEST: (peer, "FastHaystackRacer", *models),
    } | ({EARLIER: (Path(checkout, ".venv"), "KGStoreRacer")} if checkout else {})
    with ExitStack() as stack:
        sides = {}
        for name, racer in racers.items():
            sides[name] = side = Side(stack, *racer)
            side.call("index", f"{warm_up}/docs", "warm")
            # Java compiles as it runs, so Neo4j needs longer than Python does.
            for question in warming if name == OURS else warming[:2]:
                side.call("ask", question.question)
        ours, earlier, replies = sides[OURS], sides.pop(EARLIER, None), defaultdict(list)
        for name, side in sides.items():
            indexing[name] = side.call("index", f"{folder}/docs", "raced")[0]
            if name == OURS:
                indexing[FLOOR] = side.call("replay")[0]
            side.call("ask", "What is this about?")
        for question in questions:
            for name, side in sides.items():
                seconds, reply = side.call("ask", question.question)
                asking[name].append(seconds)
                replies[name].append(reply)
                side.weigh()
            asking[FLOOR].append(ours.call("replay")[0])
        rows = [
            [name, indexing[name], fmean(own), median(own), max(own)]
            + ([sides[name].gigabytes, *quality(questions, replies[name])] if name in sides else [])
            for name, own in asking.items()
        ]
        headers = [
            "",
            "Index, s",
            "Ask: mean, s",
            "Median",
            "Slowest",
            "GB",
            "Useful",
            "Wrong",
            "Top 5",
        ]
        print(cpu(), tabulate(rows, headers, "github", floatfmt=".2f"), sep="\n", flush=True)
        if earlier:
            earlier.call("index", f"{folder}/docs", "raced")
            rounds = [
                [side.call("search", question.question)[0] for side in (ours, earlier)]
                for question in SEARCH_ROUNDS * questions
            ]
            now, then = (1000 * median(own) for own in zip(*rounds[len(questions) :], strict=True))
            print(
                f"direct search: {now:.0f} ms, and earlier {then:.0f} ms: {then / now:.1f}x as fast"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
