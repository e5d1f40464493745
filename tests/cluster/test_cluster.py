"""Building on a real, local Ray cluster."""

import contextlib
import json
import re
import socket
import time

import psutil
import pytest

from conftest import EXAMPLES, cli, cli_json, raw, snapshot, spawn, stories, wipe, write_lines

GRAPHS = """
MATCH (a)-[r]->(b) WHERE NOT a:Corpus AND NOT a:Document AND NOT b:Document
RETURN [a.kg_key, type(r), b.kg_key, r.side, r.position] AS key,
       [x IN [r.score, r.logp, r.entailment, r.vector[0]] WHERE x IS NOT NULL] AS numbers"""


def edges(database):
    rows = sorted((json.dumps(row["key"]), row["numbers"]) for row in raw(database, GRAPHS))
    return [key for key, _ in rows], [number for _, numbers in rows for number in numbers]


def workers_in(processes):
    return [p for p in processes if p.is_running() and "Worker.work" in " ".join(p.cmdline())]


def test_workers_build_what_one_process_does_though_one_is_killed(database, small, tmp_path):
    science = map(json.loads, (EXAMPLES / "science.jsonl").read_text().splitlines())
    too_long = {**stories(1, 999)[0], "context": "Ana sold 12345. " * 120}
    file = write_lines(
        tmp_path / "questions.jsonl", [*stories(96), too_long, *science, *stories(96) * 3]
    )
    command = ("build", file, *small, "--precision", "fp32")
    cli("corpus", "add", EXAMPLES / "corpus")
    alone = cli(*command, status=2)
    keys, numbers = edges(database)
    wipe(database)
    cli("corpus", "add", EXAMPLES / "corpus")

    build = spawn(*command, "--ray", "local", "--workers", 2)
    family, victims = [], []
    while not victims and build.poll() is None:
        time.sleep(0.05)
        family = psutil.Process(build.pid).children(recursive=True)
        with contextlib.suppress(psutil.Error):
            victims = workers_in(family)
    pids = {process.pid for process in family}
    listening = [c for c in psutil.net_connections() if c.pid in pids and c.status == "LISTEN"]
    for victim in victims[:1]:
        victim.kill()
    out, errors = build.communicate(timeout=400)

    assert "worker died" in errors and "questions.jsonl:97" in errors, errors
    assert listening and all(c.laddr.ip.endswith("127.0.0.1") for c in listening)
    assert build.returncode == 2 and out == alone.stdout == "388 questions, 100 graphs built.\n"
    assert edges(database) == (keys, pytest.approx(numbers, abs=1e-3))
    assert not [p for p in psutil.wait_procs(family, 20)[1] if p.status() != psutil.STATUS_ZOMBIE]


def test_workers_extract_what_one_process_does(database, tmp_path):
    """Three lots. Only the last says what the acronym of the first stands for."""
    texts = [f"Pump {n} of the HWC is in Oslo. Mira Okafor runs it." for n in range(260)]
    texts.append("The Harn Works Company (HWC) builds pumps.")
    file = write_lines(tmp_path / "c.jsonl", ({"id": n, "text": t} for n, t in enumerate(texts)))

    def extracted(*options):
        wipe(database)
        cli("corpus", "add", file, EXAMPLES / "team", EXAMPLES / "cooperative")
        (added,) = cli_json("corpus", "list")
        out, errors = spawn("corpus", "extract", *options).communicate(timeout=400)
        assert out == f"Extracted {added['sentences']} sentences.\n", errors
        named = raw(
            database, "MATCH (e:Entity {name: 'Harn Works Company'}) RETURN e.counts[0] AS n"
        )
        assert named == [{"n": 261}]
        return [part for part in snapshot(database) if not re.search('"(Store|Corpus)"', part)]

    def without_index_names(parts):
        return [re.sub(r"search_\w+", "", part) for part in parts]

    alone, spread = extracted(), extracted("--ray", "local", "--workers", 2)
    assert without_index_names(spread) == without_index_names(alone)
    for kind in ("HAS_SECTION", "SUPERSEDES", "MEANS", "PersonEntity", "OrganisationEntity"):
        assert any(f'"{kind}"' in part for part in spread), kind


def test_a_cluster_that_is_not_there(database, small):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unanswered.getsockname()[1]}"
        build = spawn("build", EXAMPLES / "social.jsonl", *small, "--ray", address)
        errors = build.communicate(timeout=120)[1]
    assert build.returncode == 4 and f"Cannot reach Ray at {address}" in errors


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (("--workers", 2), "--ray local"),
        (("--ray", "local", "--workers", 0), "1 or more"),
        (("--ray", "local", "--extractor", "stanford-openie"), "--extractor stanford"),
    ],
)
def test_options_that_do_not_go_together(database, options, advice):
    for command in (("build", EXAMPLES / "social.jsonl"), ("corpus", "extract")):
        assert advice in cli(*command, *options, status=2).stderr
