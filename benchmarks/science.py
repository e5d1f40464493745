"""Loading a corpus into each back end, and building new questions from it.

python benchmarks/science.py corpus/ ARC-Challenge-Dev.jsonl
"""

import os
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from elastic_server import ElasticServer
from harness import first_lines, run, scratch_store

QUESTIONS = 48
KG2_ALONE = ("--judge", "none", "--reader", "none")


def load(backend: str, corpus: str) -> None:
    loaded = run("corpus", "add", corpus, "--corpus", backend)
    print(
        f"{backend}: {loaded.stdout.strip()} {loaded.seconds:.0f} s, peak {loaded.peak_gb:.2f} GB"
    )


def build(backend: str, questions: Path, *options: str) -> None:
    """The time includes starting the process and loading the models."""
    built = run("build", questions, "--corpus", backend, *options)
    print(f"  {options}: {built.seconds / QUESTIONS:.2f} s a question, peak {built.peak_gb:.2f} GB")


with scratch_store() as server:
    file = first_lines(sys.argv[2], QUESTIONS, server.home / "questions.jsonl")
    others = first_lines(sys.argv[2], QUESTIONS, server.home / "others.jsonl", skip=QUESTIONS)
    load("neo4j", sys.argv[1])
    build("neo4j", file, *KG2_ALONE)
    build("neo4j", others)
    elastic = ElasticServer(heap="1g")
    try:
        os.environ.update(ELASTICSEARCH_URL=elastic.url, ELASTICSEARCH_PASSWORD=elastic.password)
        load("elasticsearch", sys.argv[1])
        build("elasticsearch", file, *KG2_ALONE)
    finally:
        elastic.remove()
