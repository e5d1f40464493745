"""Several people on one service. The tests share it and its corpora, since a new corpus has Neo4j
compile every query anew. Each has people of its own."""

import json
import stat
from contextlib import ExitStack
from dataclasses import replace
from io import BytesIO
from types import SimpleNamespace

import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas
from route_cases import ASKED, IN_BODY, cases
from starlette.testclient import TestClient

from kgstore import BuildOptions, InputError, KGStore, Tokens
from kgstore.analysis.named_queries import named_queries
from kgstore.corpus.writing import writing
from kgstore.service import queries
from kgstore.service.access import Access
from kgstore.service.metrics import Metrics
from kgstore.service.routes import outside
from kgstore.service.rules import CHANGE, OPEN, rule_of
from kgstore.service.server import ROUTERS, application

from conftest import cli, cli_json, raw, snapshot
from serving import Caller, serving, until

pytestmark = pytest.mark.slow
ROUTES = [route for router in (outside.router, *ROUTERS) for route in router.routes]
BUILT = "The Velm pump was built by Harn Works."
SECRET = "zircon"
"""In the name of the other corpus, and in all that it holds."""
GUIDE = """Read this first.

# Pump

The pump is green.

## Draining

1. Close the valve.
2. Open the plug.

# Fan

## Draining

A fan holds no water.
"""


def pdf(*pages, turned=0):
    canvas = Canvas(out := BytesIO(), pagesize=(600, 600))
    for lines in pages:
        canvas.setPageRotation(turned)
        for number, line in enumerate(lines):
            canvas.drawString(60, 500 - 200 * number, line)
        canvas.showPage()
    canvas.save()
    return out.getvalue()


@pytest.fixture(scope="module")
def owner(shared, small):
    with serving(*small) as served:
        served.upload("pumps.pdf", pdf([BUILT], ["It is green.", BUILT]), corpus="plant")
        served.upload("guide.md", GUIDE, corpus="plant")
        served.upload("zircon.pdf", pdf(["The Velm pump was built by Zircon Ltd."]), corpus=SECRET)
        served.upload("zircon-broken.pdf", "no PDF", corpus=SECRET)
        served.upload("a.txt", "Wool is warm.", corpus="notes")
        for corpus in ("plant", SECRET, "notes"):
            served.settled(corpus=corpus)
        yield served


@pytest.fixture
def person(owner, home):
    """Makes a token, and gives its holder."""
    with ExitStack() as stack:

        def holder(name, **rights):
            return stack.enter_context(Caller(owner.url, Tokens().create(name, **rights)))

        yield holder
    (home / "tokens.json").unlink(missing_ok=True)


def listed(caller, route, field="id", **query):
    reply = caller.get(f"/v1/{route}", params=query)
    assert reply.status_code == 200, reply.text
    return [row[field] for row in reply.json()]


def walk(caller, corpus, *names):
    """Each route's rule and reply, by its name."""
    methods, replies = {route.name: min(route.methods) for route in ROUTES}, {}
    for name, (rule, path, place, fields) in cases(corpus, *names).items():
        given = {"json" if place == IN_BODY else "params": fields}
        replies[name] = rule, caller.request(methods[name], path, **given)
    return replies


def test_every_route_states_its_rule_and_one_without_lets_nobody_in(tmp_path):
    stated = sorted((route.name, rule_of(route)) for route in ROUTES)
    assert stated == sorted((name, case[0]) for name, case in cases("", "", "", "").items())

    service = SimpleNamespace(metrics=Metrics(), queue=SimpleNamespace(size=1))
    app = application(service, access := Access(tmp_path, "127.0.0.1"))
    paths = app.openapi()["paths"]
    described = [each["operationId"] for path in paths.values() for each in path.values()]
    assert sorted(described) == [name for name, _ in stated]
    assert [r.path for r in app.routes if getattr(r, "path", None)] == ["/openapi.json", "/page"]
    app.get("/v1/forgotten")(lambda: "data")
    app.get("/forgotten")(lambda: "data")
    headers = {"Authorization": f"Bearer {access.run_token}"}
    with TestClient(app, "http://localhost", headers=headers) as client:
        assert [client.get(f"{p}/forgotten").status_code for p in ("", "/v1")] == [403, 403]


def test_every_route_with_each_kind_of_token(owner, person):
    reply = owner.ok("ask", **ASKED, corpus=SECRET)
    assert "Zircon" in str(reply)
    mark = owner.ok("marks", **ASKED, corpus=SECRET, reply=reply, right=True)["key"]
    (graph,) = listed(owner, "questions", "graph", corpus=SECRET)
    theirs, ours = ("zircon.pdf", graph, mark), ("pumps.pdf", reply["id"], mark)

    revoked = person("gone")
    Tokens().revoke("gone")
    with Caller(owner.url, None) as nobody, Caller(owner.url, "kgs_wrong") as wrong:
        limited = person("limited", corpora=["plant"])
        for stranger in (nobody, wrong, revoked):
            for name, (rule, got) in walk(stranger, SECRET, *theirs).items():
                assert got.status_code == (200 if rule is OPEN and name != "login" else 401), name
                assert SECRET not in got.text.lower() and "kgstore_" not in got.text, name

    allowed = {"split_entity": 400, "retype_entity": 400, "undo_corrections": 404}
    allowed |= {"login": 401, "upload": 400, "dismiss_failure": 404, "delete": 404}
    allowed |= {"delete_mark": 404, "logout": 204, "delete_question": 204, "delete_questions": 204}
    reader, both = (
        person("reader", read_only=True),
        person("both", corpora=["plant"], read_only=True),
    )
    for caller in (person("full"), reader, limited, both):
        for name, (rule, got) in walk(caller, "plant", *ours).items():
            refused = rule is CHANGE and caller in (reader, both)
            assert got.status_code == (403 if refused else allowed.get(name, 200)), (name, got.text)
            sees_all = caller not in (limited, both) and name == "corpora"
            assert (SECRET in f"{got.headers}{got.text}".lower()) == sees_all, name
        assert caller.post("/v1/query", json={"query": "RETURN 1"}).status_code == 403
        assert caller.post("/v1/query", json={"query": "wrong-answers"}).status_code == 403
        assert caller.get("/v1/marks", params={"everyone": True}).status_code == 403
        assert ("kgstore_unindexed" in caller.get("/metrics").text) != (caller in (limited, both))
    assert person("analyst", allow_query=True).ok("query", query="RETURN 1 AS n") == [{"n": 1}]

    # A corpus that is another's and one that does not exist look the same.
    real, unreal = (walk(limited, corpus, *theirs) for corpus in (SECRET, "absent"))
    for name, (_, _, _, fields) in cases(SECRET, *theirs).items():
        got = real[name][1]
        assert SECRET not in f"{got.headers}{got.text}".lower(), name
        if SECRET in str(fields):
            assert (got.status_code, got.text) == (403, unreal[name][1].text), name
    # Advice on a missing corpus names the others; and keys and ids reach across corpora.
    for caller in (person("early", corpora=["default"]), limited):
        for name, (_, got) in walk(caller, None, "other.pdf", graph, mark).items():
            assert got.status_code < 500 and SECRET not in f"{got.headers}{got.text}".lower(), name
    given = {"name": "Velm pump", "term": "Velm pump", "from": "Velm pump", "to": "Zircon Ltd"}
    given |= {"source": "zircon.pdf", "line": 1}
    for name in queries.CONFINED:
        own = {key: given[key] for key in named_queries()[name].declared.keys() & given}
        assert SECRET not in str(limited.ok("query", query=name, parameters=own)).lower()

    after = walk(owner, SECRET, *theirs)
    statuses = {name: got.status_code for name, (_, got) in after.items()}
    assert statuses == dict.fromkeys(after, 200) | allowed | {"delete_mark": 204}
    assert graph in after["questions"][1].text


def test_entities_are_shown_and_corrected(owner):
    at = {"corpus": "plant"}
    page = owner.get("/v1/timeline", params={"name": "harn works", "limit": 1, **at}).json()
    assert len(page["rows"]) == 1 < page["total"] and "Harn Works" in page["rows"][0]["quote"]
    (merged,) = owner.ok("entities/merge", name="Velm pump", into="Harn Works", **at)
    assert {"user", None} == {spelling["reason"] for spelling in merged["spellings"]}
    (split,) = owner.ok("entities/split", name="Velm pump", **at)
    assert split["name"] == "Velm pump"
    assert owner.ok("entities/retype", name="Harn Works", type="place", **at)[0]["type"] == "place"
    assert "Harn Works" in listed(owner, "entities", "entity", type="place", **at)
    assert "Harn Works,,place," in owner.get("/v1/corrections", params={"csv": True, **at}).text
    assert owner.delete("/v1/corrections", params={"name": "Harn Works", **at}).status_code == 204
    assert owner.ok("corrections", corrections=[], replace=True, **at) == []


def test_tokens_are_made_used_and_revoked_with_no_restart(owner, person, home):
    made = cli("token", "create", "ana", "--corpus", "plant", "--corpus", "b", "--read-only")
    (token,) = made.stdout.splitlines()
    file = home / "tokens.json"
    assert token not in file.read_text() + cli("token", "list").output + made.stderr
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert [(t["name"], t["corpora"]) for t in cli_json("token", "list")] == [
        ("ana", ["plant", "b"])
    ]
    for bad in (["Ana"], ["owner"], ["a/b"], ["x", "--corpus", ""]):
        cli("token", "create", *bad, status=2)
    cli("token", "create", "x", "--corpus", "plant", "--allow-query", status=2)
    with pytest.raises(InputError, match="Name each corpus"):
        Tokens().create("x", corpora=[])

    me = {"name": "ana", "corpus": "plant", "corpora": ["plant", "b"], "read_only": True}
    me |= {"query": False}
    first, second = (owner.ok("login", code=token) for _ in range(2))
    with Caller(owner.url, first.pop("token")) as one, Caller(owner.url, second["token"]) as two:
        assert first == one.get("/v1/me").json() == me
        assert one.post("/v1/logout").status_code == 204
        assert [page.get("/v1/me").status_code for page in (one, two)] == [401, 200]
        cli("token", "revoke", "ana")
        cli("token", "revoke", "ana", status=2)
        person("ana")
        assert two.get("/v1/me").status_code == 401
    ben = person("ben")
    file.write_text("{")
    assert ben.get("/v1/me").status_code == 401 and owner.get("/v1/me").json()["name"] is None
    assert "damaged" in cli("token", "list", status=2).stderr


def test_people_share_a_graph_and_not_a_history(owner, person, shared, small_options):
    ana, ben, asked = person("cara"), person("dev"), {"question": "What colour is the pump?"}
    # Stored with no record of who asked, as by an earlier format.
    with KGStore(replace(small_options, corpus="plant")) as store:
        id = store.ask(asked["question"]).id
    assert (listed(ana, "questions"), id in listed(owner, "questions")) == ([], True)
    for caller in (ana, ben):
        assert caller.get(f"/v1/questions/{id}/graph").status_code == 404
        caller.ok("ask", **asked, corpus="plant")
    assert len(cli_json("list", id)) == 1
    for caller in (ana, owner, ben):
        assert caller.get(f"/v1/questions/{id}/explanation").is_success
        assert caller.delete(f"/v1/questions/{id}").status_code == 204
        assert id not in listed(caller, "questions")
        assert caller.delete(f"/v1/questions/{id}").status_code == 404
    assert asked["question"] not in str(snapshot(shared))

    ana.ok("ask", question="Is the pump green?", id="same", corpus="plant")
    ben.ok("ask", question="Is the fan dry?", id="same", corpus="plant")
    ana.ok("answer", question="How does Ana feel?", context="Ana won.", choices=["glad", "sad"])
    ana.ok("infer", text="Ana won.", relations=["xReact"])
    got = ben.get("/v1/questions/same/explanation")
    assert got.json()["result"]["question"] == "Is the fan dry?"
    assert "Kgstore-Notes" not in got.headers
    keys = listed(ana, "questions", "graph")
    for caller in (ben, owner):
        assert len(keys) == 3 and not {*keys} & {*listed(caller, "questions", "graph")}
        for key in keys:
            assert caller.get(f"/v1/questions/{key}/graph").status_code == 404
            assert caller.delete(f"/v1/questions/{key}").status_code == 404
    page = ana.get("/v1/questions", params={"offset": 1, "limit": 1})
    assert ([e["graph"] for e in page.json()], page.headers["Kgstore-Total"]) == (keys[1:2], "3")
    assert listed(ana, "history", "kind") == ["situation", "commonsense"]
    assert listed(ana, "history", "choices", search="FEEL won") == [["glad", "sad"]]
    failing = {"question": "Who?", "choices": ["a", "b"], "kind": "science"}
    assert ana.post("/v1/answer", json=failing).status_code == 400
    assert ana.delete("/v1/questions", params={"corpus": "default"}).status_code == 204
    assert listed(ana, "questions") == listed(ben, "questions") == ["same"]
    cli("delete", "same")
    assert not raw(shared, "MATCH (a:Asking) WHERE a.person IN ['cara', 'dev'] RETURN a")


def test_a_request_that_is_not_stored_leaves_nothing(person, shared):
    eli, before = person("eli", corpora=["plant"]), snapshot(shared)
    requests = {
        "ask": {"question": "How is the pump drained?"},
        "answer": {"question": "How does Eli feel?", "context": "Eli lost.", "choices": ["a", "b"]},
        "infer": {"text": "Eli lost.", "relations": ["xReact"]},
        "emotions": {"text": "Eli lost.", "character": "Eli"},
    }
    replies = {route: eli.ok(route, **body, store=False) for route, body in requests.items()}
    assert snapshot(shared) == before
    assert replies["ask"]["citations"] and replies["ask"] == eli.ok("ask", **requests["ask"])
    eli.ok("infer", **requests["infer"])
    before = snapshot(shared)
    for route in ("ask", "infer"):
        assert person(route).ok(route, **requests[route], corpus="plant", store=False)
    assert snapshot(shared) == before


def test_a_question_is_reopened_as_asked_and_says_what_changed(owner, person):
    fay, gus = (person(name, corpora=["notes"]) for name in ("fay", "gus"))
    fay.upload("safe.txt", "The safe weighs 40 kg.")
    turns = [{"role": "user", "text": "Where is the safe?"}, {"role": "assistant", "text": "Here."}]
    asked = {"question": "How much does it weigh?", "history": turns, "source": ["safe.txt"]}
    fay.settled()
    first = fay.ok("ask", **asked)
    assert "40 kg" in str(first) and gus.ok("ask", **asked) == first
    (entry,) = fay.get("/v1/history").json()
    assert (entry["history"], entry["filters"]) == (turns[:1], {"source": ["safe.txt"]})
    again = fay.ok(f"questions/{entry['key']}/reply")
    assert again == {"changed": False, "asked": entry, "reply": first}

    fay.upload("safe.txt", "The safe weighs 55 kg.")
    fay.settled()
    gus.ok("ask", **asked)  # which builds the graph that they share anew
    assert [listed(caller, "history", "changed") for caller in (fay, gus)] == [[True], [False]]
    again = fay.ok(f"questions/{entry['key']}/reply")
    assert again["changed"] and "55 kg" in str(again["reply"])
    assert fay.get("/v1/history").json() == [again["asked"]] and not again["asked"]["changed"]
    fay.upload("safe.txt", "The safe weighs 70 kg.")
    fay.settled()
    assert "70 kg" in gus.get(f"/v1/questions/{first['id']}/explanation").text
    assert listed(gus, "history") == [first["id"]] and not listed(
        owner, "questions", corpus="notes"
    )

    gus.ok("marks", **asked, reply=first, right=True)
    fay.delete("/v1/documents/safe.txt").raise_for_status()
    assert listed(gus, "marks", "right") == [True]
    fay.delete("/v1/documents/safe.txt", params={"erase": True}).raise_for_status()
    assert listed(gus, "marks") == listed(gus, "history") == []


def test_marks_become_a_file_for_eval(owner, person, small, tmp_path):
    hal = person("hal", corpora=["plant"], read_only=True)
    reply = hal.ok("ask", **ASKED)
    hal.ok("marks", **ASKED, reply=reply, right=False)
    assert "1 wrong" in hal.get("/v1/marks/export").headers["Kgstore-Notes"]
    hal.ok("marks", **ASKED, reply=reply, right=True)
    assert listed(hal, "history", "right") == [True]
    fan = hal.get("/v1/documents/guide.md/section", params={"heading": "Fan"}).json()
    passages = [each | {"source": fan["source"]} for each in fan["passages"]]
    hal.ok("marks", **ASKED, id="fan", source="*.pdf", reply=reply, right=False, passages=passages)
    hal.ok("marks", question="What is a quasar?", reply={}, right=True)
    hal.delete("/v1/questions").raise_for_status()
    (file := tmp_path / "marks.jsonl").write_text(hal.get("/v1/marks/export").text)
    (figures,) = cli_json("eval", file, "--corpus", "plant", *small)
    assert (figures["n"], figures["useful"], figures["refused"]) == (3, 50, 100)

    assert listed(owner, "marks", corpus="plant") == []
    everyone = owner.get("/v1/marks", params={"corpus": "plant", "everyone": True}).json()
    assert [mark["person"] for mark in everyone[:3]] == ["hal"] * 3
    assert hal.delete(f"/v1/marks/{everyone[0]['key']}").status_code == 204
    assert listed(hal, "marks") == ["fan", reply["id"]]


def test_a_document_is_read_by_section_and_by_page(owner, tmp_path):
    def read(part, **query):
        return owner.get(f"/v1/documents/{part}", params={"corpus": "plant", **query})

    def texts(**query):
        return [passage["text"] for passage in read("guide.md/section", **query).json()["passages"]]

    outline = [(h["level"], h["path"], h["passages"]) for h in read("guide.md/outline").json()]
    assert outline[:2] == [(1, "Pump", 2), (2, "Pump > Draining", 1)] and len(outline) == 4
    steps, dry = "1. Close the valve.\n2. Open the plug.", "A fan holds no water."
    assert texts(heading="pump") == ["The pump is green.", steps]
    assert texts(position=3) == texts(heading="Draining", line=16) == texts(offset=3) == [dry]
    assert texts(line=10, limit=3) == ["The pump is green.", steps, dry]
    assert "Fan > Draining" in read("guide.md/section", heading="Draining").json()["detail"]
    for part, status in [("guide.md/pages/1", 400), ("pumps.pdf/pages/3", 404), ("x/outline", 404)]:
        assert read(part).status_code == status

    got = read("pumps.pdf/pages/2", quote="The Velm pump was\nbuilt by Harn-Works", width=600)
    ((left, top, right, bottom),) = json.loads(got.headers["Kgstore-Marked"])
    assert 0.09 < left < 0.11 and top < 0.5 < bottom < 0.53 and got.headers["Kgstore-Pages"] == "2"
    image = Image.open(BytesIO(got.content))
    yellow = [y for y in range(600) if image.getpixel((int(300 * (left + right)), y))[2] == 110]
    assert yellow and abs(yellow[0] - 295) < 10 > abs(yellow[-1] - 300)
    assert read("pumps.pdf/pages/2", quote="Nothing like it").headers["Kgstore-Marked"] == "[]"

    (file := tmp_path / "turned.pdf").write_bytes(pdf([BUILT], turned=90))
    with KGStore(BuildOptions(corpus="notes")) as store:
        store.add_to_corpus([file])
        ((left, top, right, bottom),) = store.picture("turned.pdf", 1, quote=BUILT).marked
        assert left < 500 / 600 < right < 0.87 and 0.09 < top < 0.11 < 0.3 < bottom
        assert read("turned.pdf/original", corpus="notes").status_code == 404
        file.write_bytes(pdf(["Another text."]))
        assert read("turned.pdf/pages/1", corpus="notes").status_code == 404
        store.remove_from_corpus([file])


def test_uploads_lose_nothing_and_are_listed_by_the_page(person):
    ivy, page = person("ivy", corpora=["notes"]), "<p>Hello.</p><script>alert(1)</script>"

    def put(name, content, if_exists):
        return ivy.put(f"/v1/documents/{name}", content=content, params={"if_exists": if_exists})

    assert put("é.html", page, "refuse").status_code == 202
    refusal = put("é.html", "Another.", "refuse")
    assert refusal.status_code == 409 and "Retry-After" not in refusal.headers
    assert [put("é.html", "Ice.", "rename").json()["name"] for _ in "ab"][1] == "é (3).html"
    ivy.upload("a.txt", b"\xff")
    ivy.upload("ü.pdf", "no PDF")
    ivy.settled()
    got = ivy.get("/v1/documents", params={"failed_first": True, "limit": 3})
    found = [(each["name"], each["stored"]) for each in got.json()]
    assert found == [("a.txt", True), ("ü.pdf", False), ("é (2).html", True)]
    counts = {"failed": 2, "queued": 0, "extracting": 0, "indexed": 3}
    assert (json.loads(got.headers["Kgstore-Counts"]), got.headers["Kgstore-Total"]) == (
        counts,
        "5",
    )
    assert listed(ivy, "documents", "name", search="HTML É", offset=2) == ["é.html"]
    assert listed(ivy, "documents", "name", state="failed", offset=1) == ["ü.pdf"]
    for name, status in (("a.txt", 204), ("ü.pdf", 204), ("é.html", 404)):
        assert ivy.delete(f"/v1/documents/{name}/failure").status_code == status
    assert [(d["state"], d["notes"]) for d in ivy.settled().values()] == [("indexed", [])] * 4
    assert ivy.get("/v1/documents/a.txt/original").text == "Wool is warm."
    got = ivy.get("/v1/documents/é.html/original")
    assert (got.text, got.headers["Content-Type"]) == (page, "application/octet-stream")
    assert got.headers["Content-Disposition"] == "attachment; filename*=UTF-8''%C3%A9.html"
    assert "sandbox" in got.headers["Content-Security-Policy"]


def test_a_corpus_whose_indexing_is_held_up_holds_up_no_other(owner, shared):
    def state(name, corpus):
        return owner.get(f"/v1/documents/{name}", params={"corpus": corpus}).json()["state"]

    with writing(shared, SECRET):  # its turn, which reading its upload needs
        owner.upload("door.txt", "The door is red.", corpus=SECRET)
        owner.upload("gate.txt", "The gate is blue.", corpus="notes")
        until(lambda: state("gate.txt", "notes") == "indexed")
        assert "blue" in str(owner.ok("ask", question="What colour is the gate?", corpus="notes"))
        assert state("door.txt", SECRET) == "queued"
    until(lambda: state("door.txt", SECRET) == "indexed")
    owner.delete("/v1/documents/gate.txt", params={"corpus": "notes"}).raise_for_status()
