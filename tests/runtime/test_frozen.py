"""With Neo4j or the service frozen, everything gives up in time, and says why.

The tests' own limits only keep a hang from lasting. Checks run side by side, to share one wait.
"""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import psutil
import pytest

from kgstore import BuildOptions, KGStore, StoreError
from kgstore.service import address, client, limits

from conftest import EXAMPLES, cli, raw, spawn
from serving import serving, until

LIMIT = 30


@contextmanager
def frozen(pid):
    process = psutil.Process(pid)
    process.suspend()
    try:
        yield
    finally:
        process.resume()


def ended(*arguments, **environment):
    process = spawn(*arguments, env=os.environ | environment)
    try:
        return " ".join(process.communicate(timeout=LIMIT)), process.returncode
    finally:
        process.kill()


def test_a_frozen_neo4j_is_named_by_commands_routes_and_open_stores(database, store):
    login = database.login
    own = {"NEO4J_URI": login.uri, "NEO4J_PASSWORD": login.password}
    with serving() as api, ThreadPoolExecutor(8) as threads:
        assert api.get("/health").is_success and store.corpora() == []
        with frozen(login.server.status().pid):
            commands = [
                threads.submit(ended, "stats"),
                threads.submit(ended, "stats", **own),
                threads.submit(ended, "db", "status"),
            ]
            routes = [
                threads.submit(api.get, "/health", timeout=LIMIT),
                threads.submit(api.get, "/v1/corpora", timeout=LIMIT),
                threads.submit(api.post, "/v1/ask", json={"question": "Who?"}, timeout=LIMIT),
            ]
            with pytest.raises(StoreError, match="frozen"):
                threads.submit(store.corpora).result(LIMIT)
            for said, status in (command.result() for command in commands):
                assert status == 3 and "frozen" in said and "running" not in said
            for reply in (route.result() for route in routes):
                assert reply.status_code == 503 and "frozen" in reply.text
        until(lambda: api.get("/health").is_success and api.get("/v1/corpora").is_success, LIMIT)


def test_a_frozen_holder_of_a_lock_is_named_and_a_busy_one_is_waited_for(database):
    from kgstore.store.drafts import editing
    from kgstore.store.watchdog import SILENT_SECONDS

    program = (
        "import time, kgstore; from kgstore.store.drafts import editing\n"
        "with editing(kgstore.KGStore()._database, 'held'): print(flush=True); time.sleep(300)"
    )
    holder = subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE)
    try:
        holder.stdout.readline()
        with ThreadPoolExecutor(1) as thread, KGStore(BuildOptions(corpus="busy")) as store:
            with frozen(holder.pid), editing(database, "busy"):
                waiting = thread.submit(store.add_to_corpus, [EXAMPLES / "plant"])
                said, status = ended("corpus", "add", EXAMPLES / "plant", "--corpus", "held")
                assert status == 3 and "frozen" in said
                time.sleep(SILENT_SECONDS / 5)
                assert not waiting.done()
            assert waiting.result().files == 2
    finally:
        holder.kill()
        holder.wait()
    until(lambda: cli("stats") and not raw(database, "MATCH (c:Corpus {name: 'held'}) RETURN c"))


def test_a_command_works_without_a_frozen_service_and_sigterm_ends_a_held_one(database):
    with serving() as api:
        with frozen(api.process.pid):
            said, status = ended("ask", "Who?")
        assert "frozen" in said and "no corpus" in said and status == 2
        with socket.create_connection((api.base_url.host, api.base_url.port)) as stalled:
            stalled.sendall(
                b"PUT /v1/documents/a.txt HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n"
                b"Authorization: Bearer %s\r\n\r\nhalf" % api.token.encode()
            )
            assert api.get("/v1/corpora").is_success
            api.process.terminate()
            assert api.process.wait(LIMIT) == 0


@pytest.mark.parametrize("status", [409, 429])
def test_a_command_stops_asking_a_service_that_keeps_refusing(database, monkeypatch, status):
    class Refusing(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            refusals.append(self.path)
            self.send_response(status if len(refusals) < 200 else 500)
            self.end_headers()
            self.wfile.write(json.dumps({"detail": "No room."}).encode())

    refusals = []
    monkeypatch.setattr(limits, "RETRY_SECONDS", 0.01)
    monkeypatch.setattr(client, "_REFUSED_SECONDS", 0.1, raising=False)
    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with address.published(address.Address(*server.server_address, "token"), BuildOptions()):
            said = cli("ask", "Who?", status=2).stderr
        server.shutdown()
    assert 0 < len(refusals) < 200 and "No room." in said
