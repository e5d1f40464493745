"""The HTTP API with the default models, and the commands that use it."""

import json
import stat
from concurrent.futures import ThreadPoolExecutor
from queue import Queue

import httpx
import pytest

from kgstore import BuildOptions, Connections, InputError, KGStore, Parts
from kgstore.models.pool import ModelPool
from kgstore.service import address

from conftest import EXAMPLES, cli, cli_json, stories, write_lines
from serving import CHAIR, serving, until

pytestmark = pytest.mark.usefixtures("database")


@pytest.fixture(scope="module")
def api(home):
    with serving("--queue", 6, "--warm", "open") as served:
        first = served.get("/health")
        assert (first.status_code, first.json()["status"]) == (503, "starting")
        until(lambda: served.get("/health").status_code == 200)
        yield served


def test_a_document_is_added_replaced_and_deleted(api):
    assert api.post("/v1/ask", json={"question": CHAIR}).status_code == 404
    assert [(d["state"], d["sentences"]) for d in api.upload_plant().values()] == [
        ("indexed", 7),
        ("indexed", 4),
    ]
    reply = api.ok("ask", question=CHAIR)
    assert [c["source"] for c in reply["citations"]] == ["pumps.md", "suppliers.md"]
    assert reply["answer"] == "Mira Okafor"
    assert api.get("/v1/corpora").json() == cli_json("corpus", "list")
    assert api.get("/v1/questions").json() == cli_json("list")
    explained = api.get(f"/v1/questions/{reply['id']}/explanation").json()
    assert [explained] == cli_json("explain", reply["id"])
    graph = api.get(f"/v1/questions/{reply['id']}/graph").json()
    assert {"Question", "Reading", "Sentence"} <= {node["label"] for node in graph["nodes"]}
    assert {edge["end"] for edge in graph["edges"]} <= {node["key"] for node in graph["nodes"]}
    assert api.ok("query", query="entity", parameters={"name": "Harn Works"}) == cli_json(
        "query", "entity", "--param", "name=Harn Works"
    )

    api.upload(
        "suppliers.md", "Ines Halloran chairs Harn Works.".encode("utf-16"), encoding="utf-16"
    )
    assert api.ok("ask", question=CHAIR)["answer"] == "Ines Halloran"
    assert api.delete("/v1/documents/suppliers.md", params={"erase": True}).status_code == 204
    assert api.delete("/v1/documents/suppliers.md").status_code == 404
    assert list(api.settled()) == ["pumps.md"] and cli_json("list") == []


def test_a_bad_upload_is_named_and_costs_nothing(api, home):
    api.upload("a.txt", b"The valve is red.", corpus="bad")
    api.settled(corpus="bad")
    api.upload("a.txt", b"The valve is \xff.", corpus="bad")
    api.upload("b.pdf", b"%PDF-1.7 and no more", corpus="bad")
    api.upload("c.jsonl", b'{"id": "1", "text": "The pipe is long."}\n{"id":', corpus="bad")
    found = api.settled(corpus="bad")
    assert [(d["state"], d["sentences"]) for d in found.values()] == [
        ("failed", 1),
        ("failed", 0),
        ("indexed", 1),
    ]
    assert "earlier version is kept" in found["a.txt"]["notes"][0]
    assert found["b.pdf"]["notes"][0].startswith("b.pdf is damaged")
    assert found["c.jsonl"]["notes"][0].startswith("c.jsonl:2") and str(home) not in str(found)
    for name in found:
        assert api.delete(f"/v1/documents/{name}", params={"corpus": "bad"}).status_code == 204
    assert not list(home.glob("uploads/*/[abc].*")) and not list(home.glob("uploads/incoming/*"))


def test_files_that_the_command_added_go_by_their_cited_names(api, tmp_path):
    for folder in ("one", "two"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "twin.txt").write_text(f"This is twin {folder}.")
    (file := tmp_path / "valve.txt").write_text("The valve is red.")
    cli("corpus", "add", EXAMPLES / "plant", file, *tmp_path.glob("*/twin.txt"))
    assert api.ok("ask", question=CHAIR)["answer"] == "Mira Okafor"
    assert api.put("/v1/documents/valve.txt", content=b"The valve is blue.").status_code == 409
    assert api.ok("ask", question="What colour is the valve?")["best_guess"] == "red"
    twins = [name for name in api.settled() if name.endswith("twin.txt")]
    for name in ("plant/pumps.md", "valve.txt", twins[0]):
        assert api.delete(f"/v1/documents/{name}").status_code == 204
    assert api.settled().keys() == {"plant/suppliers.md", twins[1]} and file.exists()


def test_commands_use_the_service_and_print_the_same(api, tmp_path, monkeypatch):
    cli("corpus", "add", EXAMPLES / "plant", "--corpus", "plant")
    (file := tmp_path / "lines.txt").write_text("Mara missed her train.\n\nHe ran. Hello!\n")
    asked = write_lines(tmp_path / "open.jsonl", [{"question": CHAIR, "answers": ["Okafor"]}])
    history = [{"role": "user", "text": "Where is Tessel Engineering?"}]
    settings = [{"history": history}, {"source": ["pumps.md"]}, {"where": {"team": "ops"}}]
    settings += [{"since": 2020}, {"until": "2020-03"}]
    records = [{"question": "Who chairs it?", **setting} for setting in settings]
    follow_ups = write_lines(tmp_path / "follow-ups.jsonl", records)
    social, plant = write_lines(tmp_path / "q.jsonl", stories(2)), ("--corpus", "plant")
    commands = [
        ("ask", CHAIR, *plant, "--method", "max"),
        ("search", CHAIR, *plant, "--top", 2, "--json"),
        ("eval", asked, *plant),
        ("extract", "--file", file),
        ("build", social),
        ("answer", social, "--json"),
        ("eval", social),
        ("infer", "--file", file),
        ("emotions", "Mara won.", "--character", "Mara", "--json"),
        ("search", "--file", follow_ups, *plant, "--json"),
        ("ask", "--file", follow_ups, *plant, "--json"),
    ]
    with monkeypatch.context() as patch:
        patch.delattr(ModelPool, "using")
        served = [cli(*command).stdout for command in commands]
        assert "no corpus called 'none'" in cli("ask", CHAIR, "--corpus", "none", status=2).stderr
    for route, printed in (("search", served[-2]), ("ask", served[-1])):
        found = [api.ok(route, **record, corpus="plant") for record in records]
        assert found == [json.loads(line) for line in printed.splitlines()]
        assert "Anton Weiss" in found[0]["passages"][0]["text"]
        assert {hit["source"] for hit in found[1]["passages"]} == {"plant/pumps.md"}
        assert all("No document matches" in each["note"] for each in found[2:])
    record = {key: value for key, value in stories(1)[0].items() if key != "answer"}
    assert api.ok("answer", **record, gold="A") == json.loads(served[5].splitlines()[0])
    assert api.ok("emotions", text="Mara won.", character="Mara") == json.loads(served[8])
    assert [api.ok("infer", text="He ran. Hello!")] == cli_json("infer", "He ran. Hello!")
    assert api.ok("extract", text=file.read_text()) == cli_json("extract", "--file", file)

    with monkeypatch.context() as patch:
        patch.setattr(address, "_FILE", "none")
        alone = [cli(*command).stdout for command in commands]
    assert served[4] == alone[4].replace("0 graphs", "2 graphs")
    assert served[:4] + served[5:] == alone[:4] + alone[5:]

    graphs = cli("export").stdout
    cli("corpus", "remove", *plant)
    assert "no corpus" in cli("ask", CHAIR, *plant, status=2).stderr
    cli("delete", "--all")
    cli("import", "-", input=graphs)
    assert all("is not here" in cli("ask", CHAIR, *plant).stderr for _ in range(2))


def test_commands_with_other_options_or_servers_work_alone(api, monkeypatch, tmp_path):
    assert address.find(BuildOptions(corpus="other", kind="science")).url == api.url
    for other in ({"hops": 2}, {"judge": "none"}, {"llm": "x"}, {"precision": "fp32"}):
        assert not address.find(BuildOptions(**other))
    # It holds a lock, so it can be neither copied nor pickled.
    own = BuildOptions(parts=Parts(name="mine", find=Queue().get))
    assert not address.find(BuildOptions(reranker="none")) and not address.find(own)
    with KGStore(own) as store, pytest.raises(InputError, match="cannot use `parts`"):
        store.build([], ray="local")
    monkeypatch.setenv("ELASTICSEARCH_URL", "http://127.0.0.1:1")
    assert Connections().completed().elasticsearch_url and not address.find(BuildOptions())
    assert "already runs" in cli("serve", "--port", 0, status=2).stderr
    monkeypatch.setenv("KGSTORE_HOME", str(tmp_path))
    assert "another --port" in cli("serve", "--port", api.base_url.port, status=2).stderr


def test_requests_share_a_batch_and_the_queue_is_bounded(api):
    records = [{k: v for k, v in record.items() if k != "answer"} for record in stories(12)]
    stored, batches = api.ok("answer", **records[0]), api.metric("kgstore_batch_size_count")
    with ThreadPoolExecutor(12) as threads:
        sent = [threads.submit(api.post, "/v1/answer", json=record) for record in records[1:]]
        until(lambda: sum(reply.done() for reply in sent) >= 5)
        assert api.ok("answer", **records[0]) == stored and api.metric("kgstore_queued") == 6
    replies = [reply.result() for reply in sent]
    assert sorted(reply.status_code for reply in replies) == [200] * 6 + [429] * 5
    assert api.metric("kgstore_batch_size_count") - batches <= 2
    for record, reply in zip(records[1:], replies, strict=True):
        if reply.status_code == 200:
            assert reply.json()["context"] == record["context"]
        else:
            assert int(reply.headers["Retry-After"]) > 0


def test_who_gets_in(api, home):
    for file in ("token", "service.json"):
        assert stat.S_IMODE((home / file).stat().st_mode) == 0o600
    paths = api.get("/openapi.json").json()["paths"]
    private = [(m, p) for p in paths for m in paths[p] if p.startswith("/v1") and p != "/v1/login"]
    assert len(private) > 15 and len(paths.keys() - {path for _, path in private}) == 4
    with httpx.Client(base_url=api.url, trust_env=False) as stranger:
        for method, path in private:
            for headers in ({}, {"Authorization": "Bearer"}, {"Authorization": b"Bearer \xe9"}):
                assert stranger.request(method, path, headers=headers).status_code == 401
        code = {"code": api.link.partition("#login=")[2]}
        token = stranger.post("/v1/login", json=code).json()["token"]
        assert token != api.token and stranger.post("/v1/login", json=code).status_code == 401
        assert stranger.get("/v1/corpora", headers={"Authorization": f"bearer {token}"}).is_success
    for headers in (
        {"Origin": "http://site.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1", "Sec-Fetch-Site": "same-site"},
        {"Host": f"site.example:{api.base_url.port}"},
    ):
        reply = api.get("/v1/corpora", headers=headers)
        assert reply.status_code == 403 and "access-control-allow-origin" not in reply.headers
    assert api.get("/v1/corpora", headers={"Origin": api.url}).is_success


def test_bad_input_names_its_cause(api, tmp_path):
    (secret := tmp_path / "secret.csv").write_text("hidden\n")
    load = "LOAD CSV FROM '{}' AS row RETURN row".format
    for route, body, status, cause in [
        ("ask", {}, 422, "question: Field required"),
        ("ask", {"question": " "}, 400, "empty"),
        ("ask", {"question": "x" * 4001}, 422, "4000"),
        ("ask", {"question": "\ud800"}, 422, "question"),
        ("ask", {"question": "Who?", "llm": "x"}, 422, "llm: This route has no such field"),
        ("ask", {"question": "Who?", "method": "kg2"}, 400, "marginal"),
        ("ask", {"question": "Who?", "history": [{"role": "me", "text": "Hi"}]}, 400, "assistant"),
        ("ask", {"question": "Who?", "history": [{"role": "user", "text": ""}] * 201}, 400, "200"),
        ("ask", {"question": "Who?", "history": [{"role": "user"}]}, 422, "history.0.text"),
        ("ask", {"question": "Who?", "id": "a", "source": "x" * 1001}, 400, "limit is 1,000"),
        ("search", {"question": "Who?", "source": ["a"] * 51}, 400, "limit of 50"),
        ("search", {"question": "Who?", "where": "team=ops"}, 422, "where"),
        ("search", {"question": "Who?", "since": "soon"}, 400, "no sure date"),
        ("infer", {"text": "Hi.", "model": str(tmp_path)}, 422, "model"),
        ("infer", {"text": " "}, 400, "empty"),
        ("answer", {"question": "Who?", "choices": ["a"]}, 422, "choices"),
        ("answer", {"question": "Who?", "choices": ["a", "b"], "corpus": "typo"}, 400, "no corpus"),
        ("build", {"questions": [{"question": " ", "choices": ["a", "b"]}]}, 400, "questions.0"),
        ("query", {"query": "CREATE (:Note)"}, 400, "read-only"),
        ("query", {"query": load(secret.as_uri())}, 400, "Cannot load"),
        ("query", {"query": load(f"{api.url}/metrics")}, 400, "block"),
        ("query", {"query": "UNWIND range(0, 10000) AS n RETURN n"}, 400, "LIMIT"),
        ("extract", {"text": "x" * 10**6}, 413, "1 MB"),
    ]:
        reply = api.post(f"/v1/{route}", content=json.dumps(body))
        assert (reply.status_code, cause in reply.json()["detail"]) == (status, True), reply.text
    assert "not JSON" in api.post("/v1/ask", content="{'question'").json()["detail"]
    assert api.post("/v1/ask", content=iter([b" " * 600_000] * 2)).status_code == 413
    assert str(secret) in api.ok("extract", text=str(secret), by_sentence=True)[0]["sentence"]
    for name, options, status in [
        ("..%2Fout.txt", {}, 400),
        ("a%00.txt", {}, 400),
        ("x" * 200 + ".txt", {}, 400),
        ("a.exe", {}, 415),
        ("a.txt?encoding=base64", {}, 400),
        ("a.txt", {"content": b""}, 400),
        ("a.txt", {"content": None, "files": {"file": b"x"}}, 415),
    ]:
        assert api.put(f"/v1/documents/{name}", **{"content": b"x"} | options).status_code == status
    assert api.get("/v1/questions/a/b/explanation").status_code == 404
    assert api.settled() == {}
