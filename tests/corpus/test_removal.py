"""Text that is removed or replaced is gone from wherever it was held."""

import signal
import subprocess
import sys

import pytest

from conftest import PLAIN, cli, cli_json, raw, snapshot
from serving import until

CODE = "What is the code of the safe?"
GATE = "When does the north gate open?"
CHOICES = (
    "answer",
    "--question",
    "Which thing has a code?",
    "-c",
    "the safe",
    "-c",
    "a pond",
    *PLAIN,
)
SAFE = "# Quokka project\n\nThe code of the safe is Zircon Seven.\n"
KILLED_AT_A_WRITE = """
import itertools, os, sys
from kgstore.cli.main import main
from kgstore.store.database import Database
transact, number = Database.transact, itertools.count(1)
def dying(*arguments):
    result = transact(*arguments)
    if next(number) == int(sys.argv[1]):
        os.kill(os.getpid(), 9)
    return result
Database.transact = dying
main(sys.argv[2:])
"""


def holders(database, word="zircon"):
    return [item for item in snapshot(database) if word in item.lower()]


def questions():
    return {entry["question"] for entry in cli_json("list")}


@pytest.fixture
def folder(database, tmp_path):
    (folder := tmp_path / "notes").mkdir()
    (folder / "safe.md").write_text(SAFE)
    (folder / "gate.txt").write_text("The north gate opens at seven.")
    cli("corpus", "add", folder)
    return folder


@pytest.fixture
def asked(folder):
    """The id of the question whose answer is the secret. The other only read its passage."""
    (secret,), (other,) = cli_json("ask", CODE), cli_json("ask", GATE)
    assert secret["answer"] == "Zircon Seven" and "Zircon" in str(other["passages"])
    return secret["id"]


@pytest.mark.parametrize("way", ["edit", "empty", "remove", "sync"])
def test_nothing_holds_it_and_its_questions_are_answered_anew(database, folder, asked, way):
    assert "Zircon" in cli(*CHOICES).stdout
    before, file = questions(), folder / "safe.md"
    if way == "remove":
        cli("corpus", "remove", file)
    elif way == "sync":
        file.unlink()
        cli("corpus", "add", folder, "--sync")
    else:
        file.write_text("The safe is grey." * (way == "edit"))
        cli("corpus", "add", folder, status=2 * (way == "empty"))
    assert not holders(database) and not holders(database, "quokka") and questions() == before
    said = cli("export").output + cli("embed").output + cli("query", "science-answers").output
    for entry in cli_json("list"):
        said += cli("explain", entry["id"], *(PLAIN if entry["kind"] == "science" else ())).output
    assert "zircon" not in said.lower() and not any(e["stale"] for e in cli_json("list"))
    assert cli_json("ask", GATE)[0]["answer"] == "seven"


def test_a_heading_that_is_edited_out_goes_too(database, folder, asked):
    assert holders(database, "quokka")
    (folder / "safe.md").write_text(SAFE.replace("Quokka", "The"))
    cli("corpus", "add", folder)
    assert not holders(database, "quokka") and cli_json("ask", CODE)[0]["answer"] == "Zircon Seven"


def test_inferences_about_a_passage_go_with_it(database, tmp_path, small):
    (file := tmp_path / "ticket.txt").write_text("Zircon Smith lost her keys.")
    cli("corpus", "add", file)
    cli("infer", "--corpus", "default", *small[:2], "--judge", "none")
    assert raw(database, "MATCH (c:Context) RETURN c")
    cli("corpus", "remove", file)
    assert not holders(database)


def test_an_empty_corpus_answers_nothing_and_can_still_be_erased(database, folder, asked):
    cli("corpus", "remove", "--all")
    for command in (("ask", CODE), ("explain", asked)):
        assert "no corpus" in cli(*command, status=2).stderr
    assert not holders(database) and questions() == {CODE, GATE}
    cli("corpus", "remove", "--erase", "notes/safe.md")
    assert questions() == {GATE}


def test_only_an_erase_reaches_imported_graphs(database, folder, asked):
    exported = cli("export").stdout
    cli("delete", "--all")
    cli("import", "-", input=exported)
    cli("corpus", "remove", folder / "safe.md")
    assert "Zircon" in cli("explain", asked).stdout
    cli("corpus", "remove", "--erase", folder / "safe.md")
    assert not holders(database) and questions() == {GATE}


def test_a_killed_erase_is_finished_by_any_command(database, folder):
    for write in (2, 3, 4, 6, 7):
        cli("corpus", "add", folder)
        cli("ask", CODE)
        arguments = [str(write), "corpus", "remove", "--erase", folder / "safe.md"]
        killed = subprocess.run([sys.executable, "-c", KILLED_AT_A_WRITE, *arguments], check=False)
        assert killed.returncode == -signal.SIGKILL
        # Neo4j takes a moment to notice, and until then the corpus looks to be in live hands.
        until(lambda: not any(row["corpus"] for row in database.read("server/transactions")), 20)
        assert questions() == set() and not holders(database), write
        assert [corpus["files"] for corpus in cli_json("corpus", "list")] == [1]
