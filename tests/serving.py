"""A real `kgstore serve`, as a process of its own."""

import os
import signal
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

import httpx

from conftest import EXAMPLES, spawn

CHAIR = "Who chairs the company that built the Velm pump?"


class Caller(httpx.Client):
    def __init__(self, url, token):
        self.url, self.token = url, token
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        super().__init__(base_url=url, headers=headers, timeout=300, trust_env=False)

    def ok(self, route, **body):
        reply = self.post(f"/v1/{route}", json=body)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def upload(self, name, content, **query):
        reply = self.put(f"/v1/documents/{name}", content=content, params=query)
        assert reply.status_code == 202, reply.text

    def settled(self, **query):
        """The documents by name, once none is waiting."""

        def listed():
            found = self.get("/v1/documents", params=query).json()
            return all(d["state"] in ("indexed", "failed") for d in found) and [found]

        return {document["name"]: document for document in until(listed)[0]}

    def upload_plant(self, **query):
        for file in sorted((EXAMPLES / "plant").iterdir()):
            self.upload(file.name, file.read_bytes(), **query)
        return self.settled(**query)

    def metric(self, name):
        lines = self.get("/metrics").text.splitlines()
        return sum(float(line.split()[-1]) for line in lines if line.startswith(name))


class Served(Caller):
    """The owner."""

    def __init__(self, process, log, token):
        self.process, self.log = process, log
        self.said = [process.stdout.readline() for _ in range(3)]
        assert all(self.said), self.logged()
        url, self.link, place = (line.split()[-1] for line in self.said)
        super().__init__(url, token or Path(place).read_text().strip())

    def logged(self):
        return os.pread(self.log.fileno(), 10**7, 0).decode()


def until(condition, seconds=300):
    ends = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < ends
        time.sleep(0.1)
    return result


@contextmanager
def serving(*arguments, **environment):
    with TemporaryFile() as log:
        options = {"stderr": log, "env": os.environ | environment}
        process = spawn("serve", "--port", 0, "--warm", "none", *arguments, **options)
        try:
            with Served(process, log, environment.get("KGSTORE_TOKEN")) as served:
                yield served
                assert "Traceback" not in served.logged(), served.logged()
                assert served.token not in served.logged() + "".join(served.said)
        finally:
            process.send_signal(signal.SIGTERM)
            process.communicate()
