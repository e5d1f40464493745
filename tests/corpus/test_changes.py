"""Which files a corpus holds, and what an add reports. This is the same on both back ends."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys

import old_store
import pytest

from kgstore import InputError, StoreError
from kgstore.corpus.elastic_client import refusal
from kgstore.corpus.index import find_supports, open_index
from kgstore.documents import reading
from kgstore.language.words import query_for
from kgstore.store import drafts
from kgstore.store.connections import Connections
from kgstore.store.corpus import find_corpus
from kgstore.store.database import Database
from kgstore.store.migrations import corpus as steps

from conftest import PLAIN, cli, cli_json, raw, snapshot


@pytest.fixture
def folder(database, tmp_path):
    (tmp_path / "notes/deep").mkdir(parents=True)
    for name in ("a.txt", "b.txt", "deep/c.txt"):
        (tmp_path / "notes" / name).write_text(f"Magnets attract iron.\nThis is file {name[-5]}!\n")
    return tmp_path / "notes"


def stored(database):
    """Each sentence's key, by its source and line."""
    rows = raw(database, "MATCH (:Document)-[:CONTAINS]->(s) RETURN s.source, s.line, s.kg_key")
    return {(source, line): key for source, line, key in map(dict.values, rows)}


def test_sync_removes_only_what_is_gone_from_its_paths(database, folder, tmp_path):
    (drive := tmp_path / "drive").mkdir()
    (drive / "other.txt").write_text("Wool is warm.")
    cli("corpus", "add", folder, drive)
    (folder / "b.txt").unlink()
    shutil.rmtree(drive)
    noted = cli("corpus", "add", folder).stderr
    assert f"{folder / 'b.txt'}" in noted and "--sync" in noted and len(stored(database)) == 7
    synced = cli("corpus", "add", folder, "--sync")
    assert "2 unchanged, 1 removed" in synced.stdout and "other.txt" in synced.stderr
    assert {s for s, _ in stored(database)} == {
        "notes/a.txt",
        "notes/deep/c.txt",
        "drive/other.txt",
    }


@pytest.mark.parametrize("left", [None, [], ["Thumbs.db"]], ids=["missing", "empty", "litter"])
def test_a_folder_that_has_vanished_is_not_synced(database, folder, tmp_path, left):
    (other := tmp_path / "other.txt").write_text("Wool is warm.")
    cli("corpus", "add", folder)
    shutil.rmtree(folder)
    if left is not None:
        folder.mkdir()
        for name in left:
            (folder / name).write_text("x")
    said = cli("corpus", "add", other, folder, "--sync", status=2).stderr
    assert len(stored(database)) == 6
    cli(*shlex.split(said.rpartition("run: kgstore ")[2]))
    assert not stored(database)


def test_a_dry_run_names_each_change_and_makes_none(database, folder):
    cli("corpus", "add", folder)
    (folder / "a.txt").write_text("Ice is cold.")
    (folder / "b.txt").unlink()
    (folder / "deep/c.txt").rename(folder / "d.txt")
    (folder / "e.txt").write_text("Wool is warm.")
    before = snapshot(database)
    said = cli("corpus", "add", folder, "--sync", "--dry-run").stdout.splitlines()
    expected = {"replace": "a", "move": "d", "add": "e", "remove": "b"}
    assert said[:-1] == [f"Would {verb} {folder / name}.txt" for verb, name in expected.items()]
    assert snapshot(database) == before


def names():
    return {row["source"]: row["path"] for row in cli_json("corpus", "list", "--corpus", "default")}


def test_a_file_keeps_its_name_however_it_is_added_again(database, folder):
    cli("corpus", "add", folder)
    before = names()
    (folder / "a.txt").write_text("Ice is cold.")
    cli("corpus", "add", folder / "a.txt", folder / "deep")
    assert names() == before and {source for source, _ in stored(database)} == before.keys()


def test_namesakes_get_names_of_their_own_and_are_removed_by_them(database, folder, monkeypatch):
    shutil.copy(folder / "b.txt", folder / "deep/a.txt")
    cli("corpus", "add", folder / "a.txt", folder / "deep/a.txt")
    assert names() == {"a.txt": str(folder / "a.txt"), "deep/a.txt": str(folder / "deep/a.txt")}
    assert {source for source, _ in stored(database)} == names().keys()
    with monkeypatch.context() as patch:
        patch.chdir(folder / "deep")
        assert "full path" in cli("corpus", "remove", "a.txt", status=2).stderr
    cli("corpus", "remove", "a.txt")
    assert list(names()) == ["deep/a.txt"]


def test_a_name_cannot_drive_the_terminal(database, folder):
    name = "a\x1b[2J\u202e\u200f\nNote: b"
    (folder / f"{name}.txt").write_text("Wool attracts dust.")
    (folder / f"{name}.md").write_text("")
    (folder / f"{name}.xyz").write_text("")
    said = cli("corpus", "add", folder, status=2).output
    said += cli(
        "answer", "--question", "What attracts dust?", "-c", "wool", "-c", "ice", *PLAIN
    ).output
    said += cli("db", "restore", folder / name, status=2).output
    listing = cli("corpus", "list", "--corpus", "default").output
    assert not {"\x1b", "\u202e", "\u200f"} & set(said + listing) and "\nNote: b" not in said
    cli("corpus", "remove", re.search(r" (notes/a\\.*txt)", listing)[1])
    assert len(names()) == 3


def test_a_renamed_folder_keeps_its_keys_even_where_edited(database, store, folder):
    store.add_to_corpus([folder])
    before = stored(database)
    moved = folder.rename(folder.with_name("moved"))
    (moved / "a.txt").rename(moved / "z.txt")
    (moved / "b.txt").write_text("Ice is cold.\nMagnets attract iron.\n")
    assert store.add_to_corpus([moved]).moved == 3
    after = stored(database)
    assert len(after) == 6 and len(set(after.values()) - set(before.values())) == 1
    assert after["moved/b.txt", 2] == before["notes/b.txt", 1]
    assert after["moved/z.txt", 2] == before["notes/a.txt", 2]

    shutil.copytree(moved, folder)  # a copy, at the paths that the keys were made from
    assert store.add_to_corpus([folder]).moved == 0
    assert len(set(stored(database).values())) == 12


def test_each_file_without_text_is_named(database, folder):
    (folder / "empty.txt").write_text("\n")
    (folder / "photo.xyz").write_bytes(b"\x00\x01")
    (folder / "lost.txt").symlink_to(folder / "nowhere")
    (folder / "rows.jsonl").write_text('{"id": 1, "text": "Ice is cold."}\n{broken\n')
    (folder / ".hidden.txt").write_bytes(b"\xff")
    os.mkfifo(folder / "pipe.txt")
    for _ in range(2):
        said = cli("corpus", "add", folder, status=2).stderr
        names = ("empty.txt", "photo.xyz", "lost.txt", "pipe.txt", "rows.jsonl:2", "hidden")
        assert [name for name in names if name not in said] == ["hidden"]
        assert len(stored(database)) == 7


def test_a_fault_is_raised_after_the_other_files_are_stored(database, store, folder):
    (folder / "style.css").write_text("Not prose at all.")
    assert store.add_to_corpus([folder]).files == 3
    (folder / "a.txt").write_bytes(b"\xff")
    (folder / "b.txt").write_text("Ice is cold.")
    with pytest.raises(InputError, match=r"a\.txt"):
        store.add_to_corpus([folder])
    assert len(stored(database)) == 5


def test_the_version_changes_only_with_the_text(database, store, folder, monkeypatch):
    def after_adding(**options):
        store.add_to_corpus([folder], **options)
        corpus = find_corpus(database, "default")
        return corpus.version, corpus.revision

    first, file, read, reads = after_adding(), folder / "a.txt", reading.read, []
    text = file.read_text()
    file.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert after_adding() == first
    monkeypatch.setattr(reading, "read", lambda *given: reads.append(given) or read(*given))
    assert after_adding() == first and not reads
    monkeypatch.setattr(reading, "version", lambda _: "another reader")
    assert after_adding() == first and len(reads) == 3

    file.write_text("Ice is cold.")
    edited = after_adding()
    file.write_text(text)
    versions, revisions = zip(first, edited, after_adding(), strict=True)
    assert len(set(versions)) == 3 and revisions[0] < revisions[1] < revisions[2]


def test_small_files_share_transactions(store, folder, monkeypatch):
    for n in range(100):
        (folder / f"{n}.txt").write_text(f"Magnets attract nail{n}.")
    transact, calls = Database.transact, []
    monkeypatch.setattr(Database, "transact", lambda *given: calls.append(1) or transact(*given))
    assert store.add_to_corpus([folder]).files == 103
    assert len(calls) <= 5


def test_a_killed_add_shows_nothing_and_blocks_nobody(database, store, folder):
    script = (
        "import os, sys, kgstore; from kgstore.store.drafts import Editor; "
        "Editor.publish = lambda *_: os.kill(os.getpid(), 9); "
        "kgstore.KGStore().add_to_corpus(sys.argv[1])"
    )
    killed = subprocess.run([sys.executable, "-c", script, folder], check=False)
    assert killed.returncode == -signal.SIGKILL and raw(database, "MATCH (d:Draft) RETURN 1")
    assert store.corpora() == [] and not stored(database)
    assert store.add_to_corpus([folder / "a.txt"]).files == 1
    assert store.stats()["nodes"]["Sentence"] == 2 and not raw(database, "MATCH (d:Draft) RETURN 1")


def test_an_editor_that_lost_its_turn_writes_nothing(database):
    cut_off = drafts.Editor(database, "default")
    with drafts.editing(database, "default"), pytest.raises(StoreError, match="took over"):
        cut_off.stage([], [])


def test_serverless_is_named():
    reason = "Settings [index.number_of_shards] are not available when running in serverless mode"
    error = {"type": "illegal_argument_exception", "reason": reason}
    assert "Serverless, which kgstore does not support" in str(refusal(Connections(), 400, error))


def test_documents_of_format_1_get_passages(database, monkeypatch, tmp_path):
    old_store.load(database, 1)
    versions = raw(database, "MATCH (g:Graph {corpus: 'default'}) RETURN DISTINCT g.corpus_version")
    raw(
        database,
        "MATCH (:Document)-[:CONTAINS]->(s {source: 'corpus/life.txt', line: 1}) WITH s LIMIT 1 "
        "SET s = s {.kg_key, .source, .line, .corpus, text: 'Yaks do not read LOG_LEVEL.'}",
    )
    raw(database, "MATCH (:Corpus {name: 'garden'})-->(d) SET d.digest = null, d.sentences = 0")
    monkeypatch.setattr(steps, "_SENTENCES_AT_ONCE", 3)
    monkeypatch.setattr(steps, "_STRETCH_LINES", 2)
    old_store.upgrade(database)

    corpus = find_corpus(database, "default")
    assert versions == [{"g.corpus_version": corpus.version}]
    (found,) = find_supports(open_index(database, corpus), [query_for("yak", "LOG_LEVEL")])
    assert [support.sentence.text for support in found] == ["Yaks do not read LOG_LEVEL."]
    rows = raw(
        database,
        "MATCH (d:Document)-[p:HAS_PASSAGE]->()-[n:HAS_SENTENCE]->(s)<-[:CONTAINS]-(d) "
        "RETURN d.path AS path, s.text AS text ORDER BY path, p.position, n.position",
    )
    earth = " ".join(row["text"] for row in rows if row["path"].endswith("earth.txt"))
    assert earth.split() == (old_store.folder(1) / "notes/corpus/earth.txt").read_text().split()
    assert len(rows) == corpus.sentences

    (half,) = cli_json("corpus", "list", "--corpus", "garden")
    assert (half["sentences"], half["complete"]) == (0, False)
    file = shutil.copy(old_store.folder(1) / "notes/garden.txt", tmp_path)
    raw(database, "MATCH (:Corpus {name: 'garden'})-->(d) SET d.path = $path", path=file)
    cli("corpus", "add", file, "--corpus", "garden")
    garden = find_corpus(database, "garden")
    assert (garden.files, garden.complete) == (1, True)
    assert len(raw(database, "MATCH (s:Sentence {corpus: 'garden'}) RETURN 1")) == garden.sentences


def test_files_of_format_1_are_known_again_and_keep_their_keys(database, tmp_path):
    old_store.load(database, 1)
    old_store.upgrade(database)
    raw(database, "MATCH (d:Document) SET d.path = $gone + d.path", gone=str(tmp_path))
    folder = shutil.copytree(old_store.folder(1) / "notes/corpus", tmp_path / "corpus")
    assert "4 moved" in cli("corpus", "add", folder).stdout
    with (folder / "earth.txt").open("a") as file:
        file.write("\nIce is cold.\n")
    cli("corpus", "add", folder)
    texts = raw(database, "MATCH (s:Sentence {corpus: 'default'}) RETURN s.source, s.text")
    assert len(texts) == len({tuple(row.values()) for row in texts})
    kept = raw(database, "MATCH (s:Sentence {source: 'corpus/earth.txt'}) RETURN s.extracted_by")
    assert [row["s.extracted_by"] for row in kept].count(None) == 1 < len(kept)
