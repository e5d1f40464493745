"""Full disks, renamed homes and killed restores. benchmarks/full_disk.py fills a real disk."""

import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import old_store
import psutil
import pytest
from neo4j.exceptions import DatabaseError

from kgstore import Connections, KGStore
from kgstore.runtime import disk, processes
from kgstore.runtime.server import Server
from kgstore.store.database import Database, Login

from conftest import EXAMPLES, cli, cli_json, raw, snapshot, spawn


def test_near_a_full_disk_nothing_is_written_and_all_is_read(database, home, monkeypatch):
    cli("corpus", "add", EXAMPLES / "corpus/life.txt")
    before, corpora = snapshot(database), cli_json("corpus", "list")
    assert 0 < (home / "reserve").stat().st_size < disk.RESERVE <= 128e6
    with monkeypatch.context() as patch:
        patch.setattr(disk, "RESERVE", 2 * shutil.disk_usage(home).total)
        for command in (
            ("corpus", "add", EXAMPLES / "corpus"),
            ("corpus", "remove", "--all"),
            ("db", "restore", old_store.folder(1) / "store.dump", "--force"),
        ):
            assert "Free some disk space" in cli(*command, status=5).stderr
        assert not (home / "reserve").exists()
        assert cli_json("corpus", "list") == corpora and snapshot(database) == before
    cli("corpus", "add", EXAMPLES / "corpus")
    assert (home / "reserve").exists()


def test_no_server_is_started_on_a_disk_with_no_room_at_all(tmp_path, monkeypatch):
    for limit in ("RESERVE", "_FOR_A_START"):
        monkeypatch.setattr(disk, limit, 2 * shutil.disk_usage(tmp_path).total)
    monkeypatch.setenv("KGSTORE_HOME", str(tmp_path))
    assert "Free some disk space" in cli("db", "start", status=5).stderr
    assert not Server(tmp_path).folder.exists()


def test_a_write_that_runs_out_of_room_does_not_spoil_the_log(database, home):
    """A limit on the size of the server's files cuts its write short, as a full disk does."""
    cli("corpus", "add", EXAMPLES / "corpus")
    committed, server = snapshot(database), Server(home)
    process = psutil.Process(server.status().pid)
    logs = (server.folder / "data/transactions/neo4j").glob("neostore.transaction.db.*")
    log = max(logs, key=lambda path: int(path.suffix[1:]))
    usual, cut = process.rlimit(psutil.RLIMIT_FSIZE), log.stat().st_size + 100_000
    process.rlimit(psutil.RLIMIT_FSIZE, (cut, usual[1]))
    with pytest.raises(DatabaseError):
        raw(database, "UNWIND range(1, 20000) AS n CREATE (:Filler {text: 'number ' + n})")
    process.rlimit(psutil.RLIMIT_FSIZE, usual)

    cli("db", "stop")
    assert log.stat().st_size == cut
    with closing(Database(Login.managed(server))) as reopened:
        assert snapshot(reopened) == committed


@pytest.mark.slow
def test_a_new_home_is_restored_into_and_renamed(tmp_path, monkeypatch):
    """One story, since each start of a server takes seconds."""
    first, second = tmp_path.resolve() / "not/yet/there", tmp_path.resolve() / "renamed"
    monkeypatch.setenv("KGSTORE_HOME", str(first))
    restore = ("db", "restore", old_store.folder(1) / "store.dump")
    try:
        killed = spawn(*restore)
        while not (loading := list(processes.started_with(f"@{first}/restoring/admin.args"))):
            assert killed.poll() is None, killed.communicate()
            time.sleep(0.05)
        psutil.Process(loading[0][0]).suspend()  # so that it is sure to be there for the rerun
        killed.kill()
        killed.communicate()

        with monkeypatch.context() as patch, pytest.raises(SystemError):
            patch.setattr(Path, "replace", dying_between_the_two_folders)
            cli(*restore)
        assert processes.working_folder(loading[0][0], f"@{first}/restoring/admin.args") is None

        with ThreadPoolExecutor(4) as threads:
            assert len(set(threads.map(server_of_an_opened_store, [first] * 4))) == 1
        with closing(Database(Login.managed(Server(first)))) as database:
            assert old_store.lost(database, 1) == []
        cli("corpus", "add", EXAMPLES / "corpus", "--corpus", "later")
        corpora, orphan = cli_json("corpus", "list"), Server(first).status().pid

        first.rename(second)
        monkeypatch.setenv("KGSTORE_HOME", str(second))
        assert cli_json("db", "status")[0]["pid"] == orphan
        assert cli_json("corpus", "list") == corpora
        assert processes.working_folder(orphan, "--console-mode") is None and not first.exists()

        shutil.copytree(second, first)
        assert Server(first).status() is None
    finally:
        for folder in (first, second):
            if running := Server(folder).status():
                processes.kill(running.pid)


def dying_between_the_two_folders(path, target, replace=Path.replace):
    if path.parent.name == "transactions":
        raise SystemError
    return replace(path, target)


def server_of_an_opened_store(home):
    with KGStore(connections=Connections(home=home)):
        return Server(home).status().pid
