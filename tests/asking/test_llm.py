"""`--llm`: a real local server, and a scripted one for what a real one seldom does."""

import json
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from kgstore.asking import writing
from kgstore.runtime import hub

from conftest import EXAMPLES, cli, cli_json

BUILT = "The Orla pump was built by Tessel Engineering in 2004."
ASK = ("ask", "Who built the Orla pump?", "--llm", "m")


def saying(content):
    text = content if isinstance(content, str) else json.dumps(content)
    return 200, json.dumps({"choices": [{"message": {"content": text}}]})


class Scripted(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.headers["Authorization"], body))
        status, text = self.server.replies[
            min(len(self.server.requests), len(self.server.replies)) - 1
        ]
        if not status:
            time.sleep(0.5)
            return
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(database, monkeypatch):
    cli("corpus", "add", EXAMPLES / "plant")
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as scripted:
        scripted.requests = []
        threading.Thread(target=scripted.serve_forever, daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{scripted.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", "secret-key")
        yield scripted
        scripted.shutdown()


def test_it_writes_the_answer_and_is_asked_only_with_the_option(server):
    reply = {
        "answer": "A Ghent workshop",
        "quotes": ["built by  Tessel Engineering in 2004. It drains"],
    }
    server.replies = [(429, "{}"), saying(f"```json\n{json.dumps(reply)}\n```")]
    assert cli_json(*ASK[:2])[0]["answer"] == "Tessel Engineering" and server.requests == []
    (found,) = cli_json(*ASK)
    assert found["answer"] == "A Ghent workshop"
    assert [c["quote"] for c in found["citations"]] == [f"{BUILT} It drains the basement."]
    assert cli_json(*ASK) == [found] and len(server.requests) == 2
    key, body = server.requests[-1]
    assert key == "Bearer secret-key" and BUILT in body["messages"][0]["content"]

    server.replies = [saying({"answer": None})]
    assert cli_json(*ASK[:-1], "other")[0]["answer"] is None


def test_a_bad_reply_is_not_used_and_not_kept(server):
    for reply, cause in [
        (
            saying({"answer": "Acme", "quotes": ["The Orla pump was built by Acme."]}),
            "does not say",
        ),
        (saying({"answer": "Acme", "quotes": ["the"]}), "does not say"),
        (saying({"answer": "Acme"}), "quotes nothing"),
        (saying({"answer": ["Acme"], "quotes": [BUILT]}), "no short text"),
        (saying("Acme built it."), "no JSON"),
        ((200, '{"choices": []}'), "no chat completion"),
        ((200, "<html>"), "no chat completion"),
    ]:
        server.replies = [reply]
        result = cli(*ASK)
        assert cause in result.stderr and result.stdout.startswith("Tessel Engineering")


def test_a_server_that_fails_is_named(server, monkeypatch):
    monkeypatch.setattr(writing, "SECONDS", 0.2)
    monkeypatch.setattr(writing, "RETRIES", 1)
    for reply, advice in [
        ((429, "{}"), "Wait"),
        ((401, '{"error": "bad secret-key"}'), "OPENAI_API_KEY"),
        ((0, ""), "did not reply"),
    ]:
        server.replies = [reply]
        message = cli(*ASK, status=4).stderr
        assert advice in message and "secret-key" not in message
    server.shutdown()
    server.server_close()
    assert "Check OPENAI_BASE_URL" in cli(*ASK, status=4).stderr
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.delenv("OPENAI_API_KEY")
    assert "needs a server" in cli(*ASK, status=4).stderr
    assert cli_json("list") == []


def test_a_real_server(database, monkeypatch, tmp_path):
    model = str(hub.fetch("HuggingFaceTB/SmolLM2-135M-Instruct").folder)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    program, log = Path(sys.executable).with_name("transformers"), tmp_path / "server.log"
    options = ("--host", "127.0.0.1", "--port", str(port), "--dtype", "float32", "--device", "cpu")
    replies, reply = [], writing._reply
    monkeypatch.setattr(writing, "_reply", lambda *a: replies.append(reply(*a)) or replies[-1])
    monkeypatch.setattr(writing, "_REPLY_TOKENS", 48)
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{port}/v1")
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with (
        log.open("w") as out,
        subprocess.Popen([program, "serve", model, *options], stdout=out, stderr=out) as process,
    ):
        try:
            cli("corpus", "add", EXAMPLES / "plant")
            cli(*ASK[:2])
            while socket.socket().connect_ex(("127.0.0.1", port)):
                assert process.poll() is None, log.read_text()
                time.sleep(0.2)
            (found,) = cli_json(*ASK[:-1], model)
        finally:
            process.kill()
    # So small a model may not keep to the format. Either way, only the corpus's words are quoted.
    assert replies[0].strip()
    corpus = "".join(path.read_text() for path in (EXAMPLES / "plant").iterdir())
    assert found["citations"] and all(c["quote"] in corpus for c in found["citations"])
