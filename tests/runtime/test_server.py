"""The managed Neo4j, other people's Neo4j, and the store's guards."""

import asyncio
import json
import os
import socket
import stat
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest

from kgstore import Connections, InputError, KGStore, SetupError, StoreError
from kgstore.core.keys import file_digest
from kgstore.runtime import class_archive, conda, hub, java, maven
from kgstore.runtime.server import Server
from kgstore.store.database import Database, Login

from conftest import (
    EXAMPLES,
    PLAIN,
    cli,
    cli_json,
    raw,
    snapshot,
    spawn,
    stories,
    write_lines,
)


@pytest.fixture
def external(database, monkeypatch, tmp_path):
    """The shared server, as if it were someone else's."""
    monkeypatch.setenv("NEO4J_URI", database.login.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", database.login.password)
    monkeypatch.setenv("KGSTORE_HOME", str(tmp_path / "unused"))
    monkeypatch.delattr(java, "ensure")


@pytest.fixture
def web(tmp_path):
    """A web server on loopback that serves `tmp_path` and records what it is asked."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_it_is_private(database, home):
    (status,) = cli_json("db", "status")
    sockets = psutil.Process(status["pid"]).net_connections()
    listening = {s.laddr.ip.removeprefix("::ffff:") for s in sockets if s.status == "LISTEN"}
    assert listening == {"127.0.0.1"}
    assert stat.S_IMODE((home / "password").stat().st_mode) == 0o600
    shown = cli("db", "status").stdout
    assert status["bolt"] in shown and status["browser"] in shown
    assert database.login.password not in shown
    reports = "SHOW SETTINGS 'dbms.usage_report.enabled', 'client.allow_telemetry' YIELD value"
    assert raw(database, reports) == [{"value": "false"}] * 2


def test_two_commands_share_a_new_server_and_backups_move_between_stores(
    database, small, tmp_path, monkeypatch, home
):
    cli("corpus", "add", EXAMPLES / "corpus")
    asking = [("answer", EXAMPLES / f"{name}.jsonl", *small) for name in ("social", "science")]
    answers, stored = [cli_json(*command) for command in asking], snapshot(database)
    dump = tmp_path / "store.dump"
    monkeypatch.setattr(psutil.Process, "terminate", psutil.Process.kill)  # as on Windows
    cli("db", "backup", dump)
    assert stat.S_IMODE(dump.stat().st_mode) == 0o600
    assert "--force" in cli("db", "backup", dump, status=2).stderr
    taken = Server(home).start()  # so that the usual ports are not free

    other = Server(tmp_path.resolve() / "a home with spaces")
    monkeypatch.setenv("KGSTORE_HOME", str(other.home))
    try:
        commands = [spawn("query", "RETURN 1 AS one", "--json") for _ in range(2)]
        outputs = [command.communicate() for command in commands]
        assert [json.loads(stdout) for stdout, _ in outputs] == [{"one": 1}] * 2
        assert sum(stderr.count("Starting Neo4j") for _, stderr in outputs) == 1
        assert other.status().bolt_port != taken.bolt_port

        cli("db", "restore", dump)
        assert "holds data" in cli("db", "restore", dump, status=2).stderr
        dump.write_bytes(dump.read_bytes()[:2000])
        assert "unchanged" in cli("db", "restore", dump, "--force", status=2).stderr
        assert [cli_json(*command) for command in asking] == answers
        restored = Database(Login.managed(other))
        assert snapshot(restored) == stored
        restored.close()
    finally:
        assert "stopped" in cli("db", "stop").stdout
    assert cli_json("db", "status")[0]["running"] is False


def test_a_recycled_process_id_is_not_taken_for_the_server(tmp_path):
    state = {"pid": os.getpid(), "bolt_port": 1, "http_port": 2, "ready": True}
    (tmp_path / "server.json").write_text(json.dumps(state))
    assert Server(tmp_path).status() is None and not Server(tmp_path).stop()


def test_another_neo4j_keeps_its_own_nodes(database, external, small, tmp_path):
    raw(
        database,
        "CREATE (:Question {id: 'q0'})-[:HAS_GRAPH]->(:Graph {kind: 'commonsense'}), "
        "(:Question {id: 'q0'}), (:Term {text: 'water'}), (:Sentence), (:Corpus {name: 'default'})",
    )

    def all_but_the_counter():
        return [item for item in snapshot(database) if '["Store"]' not in item]

    theirs = all_but_the_counter()
    cli("answer", write_lines(tmp_path / "q.jsonl", stories(2)), *small)
    cli("corpus", "add", EXAMPLES / "corpus")
    cli("answer", EXAMPLES / "science.jsonl", *PLAIN)
    assert len(cli_json("list")) == len(cli("export").stdout.splitlines()) == 6
    cli("delete", "--all")
    cli("corpus", "remove", "--all")
    assert all_but_the_counter() == theirs
    assert not (tmp_path / "unused").exists()
    assert "NEO4J_URI" in cli("db", "start", status=2).stderr


def test_connection_faults_name_the_fix(external, monkeypatch):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        for name, value, fix in [
            ("NEO4J_DATABASE", "absent", "NEO4J_DATABASE"),
            ("NEO4J_PASSWORD", "not the password", "NEO4J_PASSWORD"),
            ("NEO4J_URI", f"bolt://127.0.0.1:{reserved.getsockname()[1]}", "Cannot reach"),
            ("NEO4J_URI", "bolt://127.0.0.1:port", "NEO4J_URI"),
            ("NEO4J_URI", "no scheme", "NEO4J_URI"),
        ]:
            monkeypatch.setenv(name, value)
            said = cli("stats", status=3).stderr
            assert fix in said and len(said.splitlines()) <= 2
    assert "PROBLEM  Neo4j" in cli("doctor", status=4).stdout


def test_connections_win_over_the_environment_and_are_named_in_advice(database, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", "no scheme")
    monkeypatch.setenv("NEO4J_DATABASE", "absent")
    uri, password = database.login.uri, database.login.password
    for given in (
        Connections(neo4j_uri=uri, neo4j_password=password),
        Connections(home=database.login.server.home),
    ):
        with KGStore(connections=given) as store:
            assert list(store.query("RETURN 1 AS one")) == [{"one": 1}]
    with pytest.raises(StoreError, match=r"Check Connections\.neo4j_database"):
        KGStore(
            connections=Connections(neo4j_uri=uri, neo4j_password=password, neo4j_database="no")
        )


def test_doctor_finds_a_sound_set_up(database):
    findings = {finding["check"]: finding for finding in cli_json("doctor")}
    assert database.login.uri in findings["Neo4j"]["detail"]


def test_a_newer_format_is_refused(database):
    raw(database, "MATCH (s:Store) SET s.format = s.format + 1")
    try:
        assert "Upgrade kgstore" in cli("stats", status=3).stderr
    finally:
        raw(database, "MATCH (s:Store) SET s.format = s.format - 1")


@pytest.mark.parametrize(
    "query",
    [
        "CREATE (:Mine)",
        "MATCH (n) DETACH DELETE n",
        "CREATE INDEX mine FOR (n:Mine) ON (n.x)",
        "CREATE USER mine SET PASSWORD 'a password'",
        "CALL () { CREATE (:Mine) } IN TRANSACTIONS",
        "CALL db.createLabel('Mine')",
    ],
)
def test_a_query_cannot_write(database, query):
    before = snapshot(database)
    cli("query", query, status=2)
    assert snapshot(database) == before


def test_a_query_reads_no_files_or_urls(database, web, tmp_path):
    (tmp_path / "private.csv").write_text("secret\n")
    for url in ((tmp_path / "private.csv").as_uri(), f"{web[0]}/private.csv"):
        result = cli("query", f"LOAD CSV FROM '{url}' AS row RETURN row", status=2)
        assert "secret" not in result.output
    assert web[1] == []


def test_a_query_has_a_time_limit(database):
    endless = "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN sum(a * b % 7)"
    assert "time limit" in cli("query", endless, "--timeout", 0.2, status=2).stderr


def test_query_values(database):
    query = "RETURN $n + 1 AS n, $s AS s, date('2020-01-02') AS day, log(0) AS low"
    rows = cli_json("query", query, "--param", "n=1", "--param", "s=a=b")
    assert rows == [{"n": 2, "s": "a=b", "day": "2020-01-02", "low": "-Infinity"}]
    assert "Invalid input" in cli("query", "RETURN )", status=2).stderr


@pytest.mark.parametrize(
    "value",
    [
        "12345678901234567890123",
        '{"a": [-9223372036854775809]}',
        '"\\ud800"',
        "[" * 200 + "]" * 200,
    ],
    ids=["long", "nested", "surrogate", "deep"],
)
def test_a_parameter_that_neo4j_cannot_take_is_named(database, value):
    assert "'n' holds" in cli("query", "RETURN $n", "--param", f"n={value}", status=2).stderr


def test_parameters_at_the_limit_and_of_other_types(store):
    ends = [-(2**63), 2**63 - 1]
    assert list(store.query("RETURN $n AS n", {"n": ends})) == [{"n": ends}]
    for value in (object(), {1: 2}, {3}):
        with pytest.raises(InputError, match="parameter"):
            list(store.query("RETURN $n", {"n": value}))


def test_an_install_works_inside_an_event_loop_and_once_for_all_threads(tmp_path, monkeypatch):
    installs = []

    async def unpack(spec, prefix, alone):
        await asyncio.sleep(0.05)
        prefix.mkdir()
        installs.append(spec)

    async def in_a_notebook():
        return conda.install("thing", "thing=1", otherwise="give up")

    monkeypatch.setenv("KGSTORE_CACHE", str(tmp_path))
    monkeypatch.setattr(conda, "_install", unpack)
    with ThreadPoolExecutor(4) as threads:
        prefixes = set(threads.map(lambda _: asyncio.run(in_a_notebook()), range(4)))
    assert prefixes == {conda.installed("thing")} and installs == ["thing=1"]


def test_threads_download_a_model_once(tmp_path, monkeypatch):
    downloads, together = [], threading.Barrier(4)

    def download(name, revision, cache):
        downloads.append(name)
        (cache / "commit").mkdir()
        return cache / "commit"

    def fetch(_):
        together.wait()
        return hub.fetch("someone/model")

    monkeypatch.setenv("KGSTORE_CACHE", str(tmp_path))
    monkeypatch.setattr(hub, "_download", download)
    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(fetch, range(4)))) == 1
    assert downloads == ["someone/model"]


def test_offline_a_model_comes_from_the_hugging_face_cache(tmp_path, monkeypatch):
    snapshot = tmp_path / "hub/models--someone--model/snapshots" / (commit := "c" * 40)
    snapshot.mkdir(parents=True)
    for name in ("config.json", "model.safetensors"):
        (snapshot / name).touch()
    monkeypatch.setenv("KGSTORE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert hub.fetch("someone/model", commit).folder == snapshot
    assert hub.is_downloaded("someone/model", commit)
    with pytest.raises(SetupError, match="could not be downloaded"):
        hub.fetch("someone/model", "d" * 40)


def test_classes_are_archived_once_from_a_list_that_a_kill_has_cut(tmp_path, monkeypatch):
    command = [str(java.ensure())]
    monkeypatch.setenv("KGSTORE_CACHE", str(tmp_path / "cache"))
    subprocess.run([*command, *class_archive.making(command, tmp_path), "-version"], check=True)
    with (tmp_path / "classes.txt").open("a") as listed:
        listed.write(f"@lambda-proxy {'x' * 5000}\n@lam")
    assert not class_archive.using(command)
    options = class_archive.making(command, tmp_path)
    assert options == class_archive.using(command) == class_archive.making(command, tmp_path) != []
    subprocess.run([*command, *options, "-Xshare:on", "-version"], check=True)


def test_a_download_is_checked_against_its_pin(web, tmp_path, monkeypatch):
    jar = tmp_path / "org/example/thing/1.0/thing-1.0.jar"
    jar.parent.mkdir(parents=True)
    jar.write_bytes(b"true")
    pins = tmp_path / "things.txt"
    pins.write_text(f"org.example:thing:1.0:jar 4 {file_digest(jar)}\n")
    monkeypatch.setenv("KGSTORE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("KGSTORE_MAVEN_MIRROR", web[0] + "/absent")
    with pytest.raises(SetupError, match="Could not download"):
        maven.install(pins)
    monkeypatch.setenv("KGSTORE_MAVEN_MIRROR", web[0])
    jar.write_bytes(b"fake")
    with pytest.raises(SetupError, match="SHA-256"):
        maven.install(pins)
    jar.write_bytes(b"true")
    assert (maven.install(pins) / jar.name).read_bytes() == b"true"
    web[1].clear()
    maven.install(pins)
    assert web[1] == []


def test_a_java_of_another_version_is_passed_over(tmp_path, monkeypatch):
    (old := tmp_path / "java").write_text("#!/bin/sh\necho 'openjdk version \"11.0.2\"' >&2\n")
    old.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    assert java.find() != old
    old.write_text(old.read_text().replace("11.0.2", "21.0.2"))
    assert java.find() == old
