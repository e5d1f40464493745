"""Processes that die, pipes that close, disks that fill."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

import kgstore
from kgstore.runtime.server import Server
from kgstore.store.database import Database, Login

from conftest import cli, cli_json, raw, snapshot, spawn, stories, wipe, write_lines

GRAPHS = "MATCH (g:Graph) RETURN count(g) AS n"


def without_times(database):
    raw(database, "MATCH (g:Graph) REMOVE g.built_at")
    return snapshot(database)


def wait_for_progress(database, build, beyond=0):
    while raw(database, GRAPHS)[0]["n"] <= beyond:
        assert build.poll() is None, build.communicate()
        time.sleep(0.02)


def test_a_build_survives_kills_of_itself_and_of_the_server(database, small, tmp_path, home):
    command = ("build", write_lines(tmp_path / "q.jsonl", stories(384)), *small)
    cli(*command)
    unbroken = without_times(database)
    wipe(database)

    kept = 0
    for victim, sent, status in [
        ("client", signal.SIGKILL, -signal.SIGKILL),
        ("client", signal.SIGINT, 130),
        ("server", signal.SIGKILL, 3),
    ]:
        # A shell's background job ignores SIGINT, and so would its children.
        build = spawn(*command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        wait_for_progress(database, build, kept)
        kept = raw(database, GRAPHS)[0]["n"]
        psutil.Process(build.pid if victim == "client" else Server(home).status().pid).send_signal(
            sent
        )
        said = build.communicate()[1]
        assert build.returncode == status and "Traceback" not in said

    (report,) = cli_json(*command)
    assert 0 < report["built"] <= 384 - kept
    restarted = Database(Login.managed(Server(home)))
    assert without_times(restarted) == unbroken
    restarted.close()


@pytest.mark.parametrize("module", ["click", "neo4j"])
def test_ctrl_c_during_the_first_imports_is_quiet(module):
    program = f"""
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
def press(event, arguments):
    if event == "import" and arguments[0] == {module!r}:
        signal.raise_signal(signal.SIGINT)
sys.addaudithook(press)
from kgstore.cli.main import main
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "")


@pytest.mark.parametrize("kind", [RuntimeError, kgstore.StoreError, OSError])
def test_ctrl_c_that_a_library_wraps_is_still_an_interruption(monkeypatch, kind):
    def importing(*_):
        raise kind("could not go on") from KeyboardInterrupt()

    monkeypatch.setattr(Server, "stop", importing)
    assert "Interrupted" in cli("db", "stop", status=130).stderr


def test_every_exported_name_is_there():
    assert [getattr(kgstore, name).__name__ for name in kgstore.__all__] == kgstore.__all__
    assert set(kgstore.__all__) <= set(dir(kgstore)) and not hasattr(kgstore, "Absent")


def test_a_closed_pipe_is_quiet(database):
    process = spawn("query", "UNWIND range(1, 1000000) AS n RETURN n", "--json")
    assert process.stdout.readline() == '{"n": 1}\n'
    process.stdout.close()
    assert (process.wait(), process.stderr.read()) == (141, "")


@pytest.mark.parametrize("form", [(), ("--json",), ("--csv",)])
def test_a_full_disk_is_named(database, form):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        process = spawn("query", "RETURN 1", *form, stdout=full, stdin=subprocess.DEVNULL)
    (said,) = process.communicate()[1].splitlines()
    assert process.returncode == 5 and "Free some disk space" in said


def test_csv_is_utf8_in_any_locale(database):
    ascii_only = {**os.environ, "PYTHONIOENCODING": "ascii"}
    process = spawn("query", "RETURN 'Zoë' AS name", "--csv", env=ascii_only, encoding="utf-8")
    assert process.communicate()[0] == "name\nZoë\n"
