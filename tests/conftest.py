"""Tests share one real Neo4j, in a home of their own. Downloads go to the user's usual cache."""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from string import Template

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings
from kgstore.cli.main import main

from kgstore import BuildOptions, KGStore
from kgstore.runtime.server import Server
from kgstore.store.corpus import list_corpora
from kgstore.store.database import Database, Login
from kgstore.store.fulltext import FullTextIndex
from kgstore.store.migrations.upgrade import run_pending_steps
from kgstore.store.passage_search import drop_indexes

import tiny_models

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
KGSTORE = str(Path(sys.executable).with_name("kgstore"))
PLAIN = ("--judge", "none", "--reader", "none")
QUICK_START = "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m"
"""For a Java that does too little to repay its optimizing compiler. Without that, its cache of
code would shrink to less than Neo4j needs."""
_LATE = ("corpus", "structure", "changes", "plans", "corpus_plans", "docs", "sequences")
_LATE += ("large_corpora", "migrations", "old_formats", "lifecycle", "server", "faults", "uploads")
_LATE += ("frozen", "mishaps")
"""These restart Neo4j or change its schema, and it then compiles every query anew."""

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_configure(config):
    """With Neo4j's usual ports taken, no server can come up where another has just been."""
    for port in (7687, 7474):
        with suppress(OSError):
            config.add_cleanup(socket.create_server(("127.0.0.1", port)).close)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"database", "tiny", "tiny_judge"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)
    # Short files that need no server come last, so that the processes end together.
    with_server = {item.path for item in items if {"database", "shared"} & {*item.fixturenames}}
    late = {f"test_{name}": place for place, name in enumerate(_LATE, 1)}
    items.sort(key=lambda item: (item.path not in with_server, late.get(item.path.stem, 0)))


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """Keeps every test away from the user's own store and servers."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("NEO4J_", "ELASTICSEARCH_", "OPENIE_", "CORENLP_", "OPENAI_")):
                patch.delenv(name)
        kept = os.environ.get("KGSTORE_TEST_HOME")  # its server outlives the run, for the next
        folder = Path(kept or tmp_path_factory.mktemp("home")).resolve()
        if kept:
            folder /= os.environ.get("PYTEST_XDIST_WORKER", "")
        folder.mkdir(parents=True, exist_ok=True)
        patch.setenv("KGSTORE_HOME", str(folder))
        patch.setenv("JAVA_TOOL_OPTIONS", f"{QUICK_START} -XX:+UseSerialGC -Xmn200m")
        # The store keeps going from empty to full, and Neo4j would plan anew each time.
        rarely = "\ndbms.cypher.min_replan_interval=1h\n"
        patch.setattr("kgstore.runtime.server.Template", lambda text: Template(text + rarely))
        yield folder
        if not kept:
            Server(folder).stop()


def raw(database, cypher, **parameters):
    """Runs any Cypher, writes included."""
    result = database._driver.execute_query(
        cypher, parameters, database_="neo4j", bookmark_manager_=None
    )
    return [record.data() for record in result.records]


def wipe(database):
    """Numbered indexes stay, as they do for users. Those of earlier formats go."""
    for corpus in list_corpora(database):
        if corpus.backend == "neo4j":
            FullTextIndex(database, corpus).drop()
        if corpus.indexed is not None:
            drop_indexes(database, corpus)
    raw(database, "MATCH (n) WHERE NOT n:Store DETACH DELETE n")


def snapshot(database):
    """Every node and edge, with its properties."""
    nodes = raw(database, "MATCH (n) RETURN labels(n) AS labels, properties(n) AS properties")
    edges = raw(database, "MATCH (a)-[r]->(b) RETURN a.kg_key, type(r), b.kg_key, properties(r)")
    return sorted(json.dumps(item, sort_keys=True) for item in nodes + edges)


@contextmanager
def emptied(home):
    with closing(Database(Login.managed(Server(home)), upgrade=False)) as opened:
        # A test may have left an old format: keep no copy.
        run_pending_steps(opened, backed_up=True)
        wipe(opened)
        shutil.rmtree(home / "uploads", ignore_errors=True)
        yield opened


@pytest.fixture
def database(home):
    """The shared server, emptied."""
    with emptied(home) as opened:
        yield opened


@pytest.fixture(scope="module")
def shared(home):
    """The same, emptied once for a file's tests."""
    with emptied(home) as opened:
        yield opened


@pytest.fixture
def store(database):
    with KGStore(BuildOptions(judge="none", reader="none")) as opened:
        yield opened


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The folder of a small causal model with random weights."""
    return str(tiny_models.save("llama", tmp_path_factory.mktemp("tiny")))


@pytest.fixture(scope="session")
def tiny_judge(tmp_path_factory):
    return str(tiny_models.save("roberta", tmp_path_factory.mktemp("judge")))


@pytest.fixture(scope="session")
def small(tiny, tiny_judge):
    """Options that put a small model in each large one's place."""
    return ("--model", tiny, "--reader", tiny, "--judge", tiny_judge)


@pytest.fixture(scope="session")
def small_options(tiny, tiny_judge):
    return BuildOptions(model=tiny, reader=tiny, judge=tiny_judge)


def cli(*arguments, status=0, input=None):
    """Runs a command in this process. Anything that would be a traceback fails the test."""
    result = CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def cli_json(*arguments, **options):
    return [json.loads(line) for line in cli(*arguments, "--json", **options).stdout.splitlines()]


def spawn(*arguments, **options):
    """Starts a command as a process of its own."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
    return subprocess.Popen([KGSTORE, *map(str, arguments)], **options)


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def stories(count, first=0):
    people, deeds = ("Ana", "Ben", "Cal", "Dev", "Eli"), ("lost", "found", "sold", "broke")
    return [
        {
            "id": f"q{n}",
            "context": f"{people[n % 5]} {deeds[n % 4]} {n + 2} plates at the market.",
            "question": f"How would {people[n % 5]} feel afterwards?",
            "choices": ["happy", "sad", "tired"],
            "answer": "ABC"[n % 3],
        }
        for n in range(first, first + count)
    ]


LOST_KEYS = ("--context", "Ana lost her keys.", "--question", "How would Ana feel?")
LOST_KEYS += ("-c", "upset", "-c", "glad")


@pytest.fixture
def decided_by_a_path(database, tiny, tiny_judge, monkeypatch):
    """The answer to LOST_KEYS, stored with one inference, which alone tells the choices apart."""
    from kgstore.commonsense.model import KnowledgeModel
    from kgstore.commonsense.pruning import Candidate
    from kgstore.models.judge import Judge

    def generate(_, situations, *__):
        tails = ("sad" if p.endswith("felt") else "none" for own in situations for p in own)
        return [[Candidate(tail, -1.0)] for tail in tails]

    def judge(_, pairs):
        return [
            9.0 * ("sad" in said or ("sad" in given and "upset" in said)) for given, said in pairs
        ]

    with monkeypatch.context() as patch:
        patch.setattr(KnowledgeModel, "generate", generate)
        patch.setattr(KnowledgeModel, "score", lambda _, pairs: [-1.0] * len(pairs))
        patch.setattr(Judge, "score", judge)
        return cli_json("answer", *LOST_KEYS, "--model", tiny, "--judge", tiny_judge)[0]
