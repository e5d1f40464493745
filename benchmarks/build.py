"""Loading a corpus, and building new questions of both kinds once the models are warm.

python benchmarks/build.py socialIQa_v1.4_dev.jsonl ARC-Challenge-Dev.jsonl corpus/ \
    [--elasticsearch]
"""

import os
import sys
import time
from concurrent.futures import Future
from contextlib import AbstractContextManager, closing
from itertools import islice
from threading import current_thread, main_thread
from unittest.mock import patch

import click

from harness import ROOT, apart, run, scratch_store

QUESTIONS, WARMING = 64, 4


def warm_neo4j() -> None:
    """A new server spends seconds on compiling its first queries, once."""
    from kgstore.store.database import Database, Login

    import synthetic

    with closing(Database(Login.from_environment())) as database:
        synthetic.store(database, range(2 * QUESTIONS))


def warm_build(path: str, first: int, options: dict[str, str]) -> tuple[float, float, float]:
    """Seconds a question; the share that the build waits for writes; and that writes overlap."""
    from kgstore import BuildOptions, KGStore, QuestionFile
    from kgstore.store.database import Database

    spent = {True: 0.0, False: 0.0}

    def timed(kind: type, name: str) -> AbstractContextManager[object]:
        method = getattr(kind, name)

        def timed_method(*arguments: object) -> object:
            began = time.perf_counter()
            result = method(*arguments)
            spent[current_thread() is main_thread()] += time.perf_counter() - began
            return result

        return patch.object(kind, name, timed_method)

    questions = list(islice(QuestionFile(path), first, first + QUESTIONS + WARMING))
    with KGStore(BuildOptions(**options)) as store:
        store.build(questions[-WARMING:])
        with timed(Database, "transact"), timed(Future, "result"):
            began = time.perf_counter()
            assert store.build(questions[:-WARMING]).built == QUESTIONS
            taken = time.perf_counter() - began
        store.delete([question.id for question in questions])
    return taken / QUESTIONS, spent[True] / taken, spent[False] / taken


def build(name: str, path: str, first: int = 0, **options: str) -> float:
    (taken, waiting, beside), peak = apart(warm_build, path, first, options)
    print(
        f"{name}: {taken:.2f} s a question; {waiting:.1%} of it waiting for writes, and "
        f"{beside:.1%} beside them; peak {peak:.1f} GB",
        flush=True,
    )
    return taken


def load(corpus: str) -> None:
    loaded = run("corpus", "add", corpus)
    print(f"{loaded.stdout.strip()} {loaded.seconds:.0f} s, peak {loaded.peak_gb:.2f} GB")


@click.command()
@click.argument("social")
@click.argument("science")
@click.argument("corpus")
@click.option("--elasticsearch", is_flag=True)
def main(social: str, science: str, corpus: str, elasticsearch: bool) -> None:
    with scratch_store():
        apart(warm_neo4j)
        paper = build("commonsense, paper", social, preset="paper")
        default = build("commonsense", social)
        load(corpus)
        build("science, KG² alone", science, QUESTIONS + WARMING, judge="none", reader="none")
        whole = build("science", science)
        print(
            f"Against the paper's: commonsense {default / paper:.1f}x, science {whole / paper:.1f}x"
        )
        if elasticsearch:
            sys.path.append(str(ROOT / "tests"))
            from elastic_server import ElasticServer

            server = ElasticServer(heap="1g")
            try:
                os.environ.update(
                    ELASTICSEARCH_URL=server.url, ELASTICSEARCH_PASSWORD=server.password
                )
                load(corpus)
                build("science, Elasticsearch", science)
            finally:
                server.remove()


if __name__ == "__main__":
    main()
