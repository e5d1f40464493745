"""A store of the usual size, and then of ten times that: time, memory and disk.

python benchmarks/scale.py corpus/ ARC-Challenge-Dev.jsonl

The sentences are spliced from the corpus's own, and the stored questions are made-up commonsense
ones. At each size, new science questions are built too, with KG² alone.
"""

import json
import sys
import time
from collections.abc import Callable
from contextlib import closing
from itertools import islice
from pathlib import Path
from statistics import median
from unittest.mock import patch

from kgstore import BuildOptions, KGStore, Question, QuestionFile
from kgstore.documents.sentences import sentences
from kgstore.runtime.server import Server
from kgstore.store.database import Database, Login

import synthetic
from harness import disk_mb, run, scratch_store, seconds

SENTENCES, QUESTIONS, TIMES = 600_000, 2000, 10
SAMPLE, SCIENCE = 256, 32


def add_sentences(server: Server, real: list[str], part: int) -> None:
    file = server.home / f"part-{part}.txt"
    file.write_text("\n".join(synthetic.sentences(real, SENTENCES, part)), encoding="utf-8")
    added = run("corpus", "add", file)
    print(f"{added.stdout.strip()} {added.seconds:.0f} s, peak {added.peak_gb:.2f} GB", flush=True)
    file.unlink()


def answer_ms(store: KGStore, questions: list[Question], rounds: int) -> float:
    times = [seconds(store.answer, question) for question in questions * rounds]
    return 1000 * median(times[len(times) // 2 :])


def commonsense(server: Server, numbers: range) -> None:
    warming, timed = numbers[-3 * SAMPLE : -SAMPLE], numbers[-SAMPLE:]
    with closing(Database(Login.from_environment())) as database, KGStore() as store:
        synthetic.store(database, numbers[: -3 * SAMPLE])
        synthetic.store(database, warming, batch_size=1)
        writes = [seconds(synthetic.store, database, range(n, n + 1)) for n in timed]
        spread = [synthetic.question(n) for n in range(0, numbers.stop, numbers.stop // 1000)]
        print(
            f"{numbers.stop} questions: one is written in {1000 * median(writes):.1f} ms, "
            f"and answered in {answer_ms(store, spread, 1):.1f} ms"
        )
    with (file := server.home / "questions.jsonl").open("w") as out:
        for q in map(synthetic.question, range(numbers.stop)):
            fields = {
                "id": q.id,
                "context": q.context,
                "question": q.question,
                "choices": q.choices,
            }
            print(json.dumps(fields), file=out)
    answered = run("answer", file, "--json")
    print(f"  answering all: {answered.seconds:.1f} s, peak {answered.peak_gb:.3f} GB")


def science(questions: list[Question]) -> None:
    spent = {"transact": 0.0, "read": 0.0}

    def timed(name: str) -> Callable[..., object]:
        method = getattr(Database, name)

        def timed_method(database: Database, query: object, /, **parameters: object) -> object:
            began = time.perf_counter()
            result = method(database, query, **parameters)
            if name == "transact" or query == "read/search":
                spent[name] += 1000 * (time.perf_counter() - began) / SCIENCE
            return result

        return timed_method

    with KGStore(BuildOptions(judge="none", reader="none")) as store:
        store.build(questions[SCIENCE:])
        with patch.multiple(Database, **{name: timed(name) for name in spent}):
            store.build(questions[:SCIENCE])
        print(
            f"  a science question is written in {spent['transact']:.0f} ms, searched for in "
            f"{spent['read']:.0f} ms, and answered in {answer_ms(store, questions, 4):.1f} ms"
        )


def main(corpus: str, science_path: str) -> None:
    files = (file.read_text(encoding="utf-8") for file in sorted(Path(corpus).glob("*.txt")))
    real = [s for text in files for _, s in sentences(text.splitlines()) if s.count(" ") > 3]
    asked = iter(QuestionFile(science_path))
    with scratch_store() as server:
        sizes = [disk_mb(server)]
        for parts in (range(1), range(1, TIMES)):
            for part in parts:
                add_sentences(server, real, part)
            sizes.append(disk_mb(server))
            commonsense(server, range(parts.start * QUESTIONS, parts.stop * QUESTIONS))
            sizes.append(disk_mb(server))
            science(list(islice(asked, SCIENCE + 16)))
            sizes.append(disk_mb(server))
            texts, social, exams = (b - a for a, b in zip(sizes[-4:-1], sizes[-3:], strict=True))
            print(
                f"  disk: {texts / len(parts) / SENTENCES * 1e6:.0f} MB a million sentences, "
                f"{social / len(parts) / QUESTIONS * 1000:.1f} kB a commonsense question, "
                f"{exams / (SCIENCE + 16):.2f} MB a science one",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:3])
