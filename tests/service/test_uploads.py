"""Uploads beside the command's files: their names, their removal, and their backup."""

import pytest

from kgstore.runtime.server import Server

from conftest import cli, cli_json, snapshot
from serving import serving

CODE = "What is the code of the safe?"
SAFE = "The code of the safe is Zircon Seven."


def files(home):
    kept = (file for file in (home / "uploads").rglob("*") if file.is_file())
    return {file.name: file.read_text() for file in kept if file.suffix != ".sqlite"}


@pytest.fixture
def api(database):
    with serving("--judge", "none") as served:
        yield served


def test_an_upload_and_a_file_never_take_each_others_place(api, database, home, tmp_path):
    for name in ("mine.txt", "sent.txt"):
        (tmp_path / name).write_text("Wool is warm.")
    cli("corpus", "add", tmp_path / "mine.txt")
    refusal = api.put("/v1/documents/mine.txt", content="Ice is cold.")
    assert refusal.status_code == 409 and "Retry-After" not in refusal.headers
    assert api.put("/v1/documents/a\u202etxt.md", content="Ice is cold.").status_code == 400
    api.upload("sent.txt", "Ice is cold.")
    api.settled()
    cli("corpus", "add", tmp_path / "sent.txt")
    assert api.settled().keys() == {"mine.txt", "sent.txt", f"{tmp_path.name}/sent.txt"}

    api.upload("sent.txt", b"\xff")
    assert api.settled()["sent.txt"]["state"] == "failed"
    assert files(home) == {"sent.txt": "Ice is cold."}
    assert api.delete(f"/v1/documents/{tmp_path / 'mine.txt'}").status_code == 404


def test_each_way_out_takes_the_file_and_the_answers_along(api, database, home):
    def upload_another():
        api.upload("safe.txt", "The safe is grey.")
        api.settled()

    for leave in (
        upload_another,
        lambda: cli("corpus", "remove", "safe.txt"),
        lambda: cli("corpus", "remove", "--all"),
        lambda: api.delete("/v1/documents/safe.txt").raise_for_status(),
    ):
        api.upload("safe.txt", SAFE)
        reply = api.ok("ask", question=CODE)
        assert reply["answer"] == "Zircon Seven"
        leave()
        routes = (f"/v1/questions/{reply['id']}/{part}" for part in ("graph", "explanation"))
        said = [snapshot(database), files(home), *(api.get(route).text for route in routes)]
        assert "zircon" not in str(said).lower()
    assert api.post("/v1/ask", json={"question": CODE}).status_code == 404
    assert api.delete("/v1/documents/safe.txt", params={"erase": True}).status_code == 204
    assert api.get("/v1/questions").json() == []


def test_a_backup_brings_uploads_and_their_states_to_another_home(
    database, home, tmp_path, monkeypatch
):
    with serving() as api:
        api.upload("safe.txt", SAFE)
        api.upload("broken.pdf", "no PDF")
        states = api.settled()
    cli("db", "backup", dump := tmp_path / "store.dump")
    other = Server(tmp_path / "other")
    monkeypatch.setenv("KGSTORE_HOME", str(other.home))
    try:
        cli("db", "restore", dump)
        (home / "uploads").rename(tmp_path / "far away")
        (tmp_path / "wool.txt").write_text("Wool is warm.")
        cli("corpus", "add", tmp_path / "wool.txt", "--sync")
        cli("corpus", "remove", "wool.txt")
        with serving() as api:
            assert api.settled() == states and files(other.home) == {"safe.txt": SAFE}
            api.upload("safe.txt", "The safe is grey.")
            api.settled()
        (listed,) = cli_json("corpus", "list", "--corpus", "default")
        assert listed["path"].startswith(str(other.home))
        assert files(other.home) == {"safe.txt": "The safe is grey."}
    finally:
        other.stop()
