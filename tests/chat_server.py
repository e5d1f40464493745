"""An OpenAI-compatible server on loopback, which replies as a test tells it to."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "secret-key"


def delta(finish=None, **said):
    return {"choices": [{"index": 0, "delta": said, "finish_reason": finish}]}


def saying(*parts, finish="stop"):
    """A text comes a few characters at a time, a dict as it is, and an Event is waited for."""
    events = []
    for part in parts:
        pieces = re.findall(".{1,3}", part, re.DOTALL) if isinstance(part, str) else None
        events += [part] if pieces is None else [delta(content=piece) for piece in pieces]
    return 200, [*events, delta(finish)]


def failing(status, message, **fields):
    return status, json.dumps({"error": {"message": message, **fields}})


class _Scripted(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body | {"key": self.headers["Authorization"]})
        replies = self.server.replies
        status, content = replies.pop(0) if len(replies) > 1 else replies[0]
        whole = isinstance(content, str)
        self.send_response(status)
        self.send_header("Content-Type", "application/json" if whole else "text/event-stream")
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        with suppress(OSError):  # the client has had enough
            for event in [content] if whole else content:
                if isinstance(event, threading.Event):
                    event.wait()
                else:
                    self.wfile.write(
                        (event if whole else f"data: {json.dumps(event)}\n\n").encode()
                    )

    def log_message(self, *_):
        pass


@contextmanager
def chat_server():
    """Each request takes the first of its `replies`, and the last one stays."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Scripted) as server:
        server.requests, server.replies = [], []
        url = f"http://127.0.0.1:{server.server_port}/v1"
        server.environment = {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": KEY}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
