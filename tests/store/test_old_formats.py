"""What released formats stored opens whole: as a store, as a backup and as an export."""

import gzip
import json
import re
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import old_store
import pytest
from old_store import covers, folder, recorded

from kgstore.runtime import backup
from kgstore.runtime.server import Server
from kgstore.store.database import FORMAT, Database, Login

from conftest import cli, cli_json, snapshot

WITHOUT_MODELS = """
import sys
sys.modules["torch"] = sys.modules["spacy"] = None
from kgstore.cli.main import main
main()
"""
SAFE, DEPOT = "What is the code of the safe?", "Who manages the Rauma depot?"


def lost(database, format):
    """But for the one change that is meant: the second gates.txt has a name of its own."""
    gone = old_store.lost(database, format)
    renamed = [n for n in gone if re.search(r"b/gates\.txt|The south gate", str(n["properties"]))]
    assert len(renamed) == {1: 0, 2: 2}[format]
    return [item for item in gone if item not in renamed]


def assert_explained_as_answered(format):
    for result in recorded("answers", format):
        explained = cli_json("explain", result["id"])[0]["result"]
        for each in (result, explained):  # format 1 showed other paths, and explain shows more
            del each["paths"]
        assert covers(explained, result)


def assert_whole(database, format):
    assert lost(database, format) == []
    listed = recorded("list", format)
    for entry in listed:
        entry.pop("stale", None)
    assert covers(cli_json("list"), listed)
    assert covers(cli_json("corpus", "list"), recorded("corpora", format))
    assert covers(cli_json("stats"), recorded("stats", format))
    assert_explained_as_answered(format)


@pytest.fixture
def second(database):
    old_store.load(database, 2)
    old_store.upgrade(database)
    return database


@pytest.mark.parametrize("format", [1, 2])
def test_another_neo4j_is_upgraded_whole_but_only_when_told(database, format, monkeypatch):
    old_store.load(database, format)
    monkeypatch.setenv("NEO4J_URI", database.login.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", database.login.password)
    before = snapshot(database)
    assert "kgstore db upgrade" in cli("stats", status=3).stderr and snapshot(database) == before
    assert f"Upgrading the store to format {FORMAT}" in cli("db", "upgrade").stderr
    assert cli("stats").stderr == ""
    assert_whole(database, format)


def test_the_emotions_of_format_1_are_explained_as_they_were_given(database):
    old_store.load(database, 1)
    old_store.upgrade(database)
    (given,) = recorded("emotions", 1)
    choices = cli_json("explain", given["id"])[0]["result"]["choices"]
    assert covers(choices, [{"label": e["name"], "score": e["score"]} for e in given["emotions"]])


def test_format_2_explains_its_answers_with_no_model(second):
    for given in (*recorded("answers", 2), *recorded("replies", 2), *recorded("team", 2)):
        command = [sys.executable, "-c", WITHOUT_MODELS, "explain", given["id"], "--json"]
        explained = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
        if "citations" in given:
            assert covers(explained["reply"], given)
        else:
            assert explained["result"]["answer"] == given["answer"]
    assert cli_json("ask", "Who designed the Kemi bridge?", "--corpus", "elsewhere")[0]["answer"]
    names = [row["source"] for row in cli_json("corpus", "list", "--corpus", "default")]
    assert {"gates.txt", "b/gates.txt"} < set(names)


def test_what_format_2_left_behind_is_not_served_and_can_be_erased(second, home):
    shutil.copytree(folder(2) / "uploads", home / "uploads")
    (depot,) = (entry["id"] for entry in cli_json("list") if entry["question"] == DEPOT)
    for command in (("ask", DEPOT, "--corpus", "gone"), ("explain", depot)):
        assert "no corpus" in cli(*command, status=2).stderr
    cli("corpus", "remove", "--erase", "--corpus", "gone")
    cli("corpus", "remove", "--erase", "/srv/notes/safe.md")
    cli("corpus", "remove", "--erase", "old.txt", "--corpus", "team")
    assert not re.search("quokka|Ilse", str(snapshot(second)), re.IGNORECASE)
    assert not {SAFE, DEPOT} & {entry["question"] for entry in cli_json("list")}
    assert [file.name for file in home.glob("uploads/*/*.[tm]*")] == ["rota.md"]


def test_an_export_of_format_2_answers_as_it_did(database):
    cli("import", "-", input=gzip.decompress((folder(2) / "export.jsonl.gz").read_bytes()))
    assert len(cli_json("list")) == len(recorded("list", 2))
    assert_explained_as_answered(2)
    assert covers(cli_json("ask", "--file", folder(2) / "open.txt"), recorded("replies", 2))


@pytest.mark.slow
def test_backups_restore_and_an_upgrade_keeps_a_way_back(tmp_path, monkeypatch):
    server = Server(tmp_path / "home")
    monkeypatch.setenv("KGSTORE_HOME", str(server.home))
    # Lucene then rounds as it does on a CPU that is unlike the one that made the fixtures.
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-Dlucene.useScalarFMA=true", prepend=" ")

    def assert_restored(format):
        with closing(Database(Login.managed(server))) as database:
            assert_whole(database, format)

    try:
        backup.restore(server, folder(1) / "store.dump")
        said = cli("stats").stderr
        assert_restored(1)
        (copy,) = re.findall(r"copy of it: (\S+)", said)
        assert "delete" in said
        backup.restore(server, Path(copy))
        with closing(Database(Login.managed(server), upgrade=False)) as database:
            assert database.read("schema/format")[0]["format"] == 1 and not lost(database, 1)

        shutil.copytree(folder(2) / "uploads", server.home / "uploads")
        said = cli("db", "restore", folder(2) / "store.dump", "--force").stdout
        assert_restored(2)
        assert re.findall(r"Dropped the upload (\S+)", said) == ["old.txt", "broken.pdf"]
        assert [file.name for file in server.home.glob("uploads/*/*.*")] == ["rota.md"]
    finally:
        server.stop()
