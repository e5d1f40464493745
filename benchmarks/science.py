"""Loading a corpus into each back end, and building new questions from it.

python benchmarks/science.py corpus/ ARC-Challenge-Dev.jsonl
"""

import os
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from elastic_server import ElasticServer
from harness import first_lines, run, scratch_store

QUESTIONS = 64


def measure(backend: str, corpus: str, questions: Path) -> None:
    loaded = run("corpus", "add", corpus, "--corpus", backend)
    print(
        f"{backend}: {loaded.stdout.strip()} {loaded.seconds:.0f} s, peak {loaded.peak_gb:.2f} GB"
    )
    built = run("build", questions, "--corpus", backend)
    print(f"  a new question: {built.seconds / QUESTIONS:.2f} s, peak {built.peak_gb:.2f} GB")


with scratch_store() as server:
    file = first_lines(sys.argv[2], QUESTIONS, server.home / "questions.jsonl")
    measure("neo4j", sys.argv[1], file)
    elastic = ElasticServer(heap="1g")
    try:
        os.environ.update(ELASTICSEARCH_URL=elastic.url, ELASTICSEARCH_PASSWORD=elastic.password)
        measure("elasticsearch", sys.argv[1], file)
    finally:
        elastic.remove()
