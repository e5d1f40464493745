"""Kills, restarts, another Neo4j, and the schema. Small models stand in for the large ones."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from kgstore import BuildOptions, KGStore
from kgstore.corpus import extracting
from kgstore.runtime import processes
from kgstore.service import address

from conftest import EXAMPLES, KGSTORE, cli
from serving import CHAIR, serving, until

LONG = "\n\n".join(f"# Valve {n}\n\nValve {n} was made by Harn Works." for n in range(200))


def test_nothing_acknowledged_is_lost_and_the_schema_holds(database, small, tmp_path):
    with serving(*small) as api:
        api.upload("valves.md", LONG)
        api.upload("note.txt", "An early draft.")
        api.upload("note.txt", "The note is short. It is the last.")
        api.process.kill()
        api.process.wait()
    assert not address.find(BuildOptions())

    with serving(*small, KGSTORE_TOKEN="a token-of_my/own") as api:
        until(lambda: api.get("/v1/documents/valves.md").json()["progress"] > 0)
        processes.kill(database.login.server.status().pid)
        until(lambda: api.get("/health").status_code == 503)
        found = api.upload_plant()
        assert {d["state"] for d in found.values()} == {"indexed"} and api.get("/health").is_success
        assert (found["valves.md"]["sentences"], found["note.txt"]["sentences"]) == (200, 2)
        assert psutil.Process(database.login.server.status().pid).nice() == psutil.Process().nice()
        (corpus,) = api.get("/v1/corpora").json()
        assert corpus["extracted"] == corpus["sentences"]

        command = [Path(KGSTORE).with_name("schemathesis"), "run", f"{api.url}/openapi.json"]
        command += [
            "--header",
            f"Authorization: Bearer {api.token}",
            "--seed=1",
            "--max-examples=4",
        ]
        command += ["--phases=examples,fuzzing", "--request-timeout=120", "--no-color"]
        command += ["--checks=not_a_server_error,status_code_conformance,content_type_conformance"]
        command += ["--checks=response_schema_conformance", "--suppress-health-check=all"]
        checked = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert checked.returncode == 0, checked.stdout + checked.stderr


def test_sigterm_finishes_what_was_taken_and_another_neo4j_runs_no_query(database):
    login = database.login
    other = {"NEO4J_URI": login.uri, "NEO4J_PASSWORD": login.password}
    with serving(**other) as api, ThreadPoolExecutor(1) as threads:
        refusal = api.post("/v1/query", json={"query": "RETURN 1"})
        assert refusal.status_code == 403 and "--allow-query" in refusal.text
        assert api.get("/v1/entities").json() == []
        reply = threads.submit(api.ok, "extract", text="Roots absorb water.")
        until(lambda: api.metric("kgstore_queued"))
        api.process.terminate()
        assert reply.result()[0]["predicate"] == "absorb" and api.process.wait() == 0
    with serving("--allow-query", **other) as api:
        assert api.ok("query", query="RETURN $n AS n", parameters={"n": 1}) == [{"n": 1}]


def test_a_question_need_not_wait_for_a_long_document(database, tmp_path, monkeypatch):
    monkeypatch.setattr(extracting, "_FEW_SENTENCES", 8)
    (long := tmp_path / "long.txt").write_text("Mira Okafor chairs Harn Works. " + "It rains. " * 9)
    cli("corpus", "add", EXAMPLES / "plant" / "pumps.md", long)
    with KGStore() as store:
        early = store.ask(CHAIR, wait=False)
        assert {hit.source for hit in early.passages} == {"pumps.md"} and not store.recall(CHAIR)
        steps = []
        assert store.extract_corpus(on_progress=lambda *step: steps.append(step)) == 10
        assert steps[-1] == (10, 10)
        assert store.ask(CHAIR, wait=False).answer == store.recall(CHAIR).answer == "Mira Okafor"
