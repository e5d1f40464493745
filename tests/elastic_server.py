"""A real Elasticsearch on loopback, with a password.

Name this module in `pytest_plugins` for its fixtures.
"""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
import zipfile
from pathlib import Path

import elasticsearch
import psutil
import pytest

from kgstore.runtime import java, maven
from kgstore.store.database import Login

_PINS = Path(__file__).parent / "pins" / "elasticsearch.txt"


class ElasticServer:
    def __init__(self, heap="512m", java_options=""):
        self._folder = Path(tempfile.mkdtemp(prefix="kgstore-elasticsearch-"))
        with zipfile.ZipFile(next(maven.install(_PINS).glob("*.zip"))) as archive:
            archive.extractall(self._folder)
        (self._home,) = self._folder.iterdir()
        for program in (self._home / "bin").iterdir():
            program.chmod(0o755)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        (self._home / "config" / "elasticsearch.yml").write_text(
            f"discovery.type: single-node\nnetwork.host: 127.0.0.1\nhttp.port: {port}\n"
            "xpack.security.enabled: true\n"
            "cluster.routing.allocation.disk.threshold_enabled: false\n"
        )
        self.url, self.password = f"http://127.0.0.1:{port}", secrets.token_hex(8)
        self.client = elasticsearch.Elasticsearch(self.url, basic_auth=("elastic", self.password))

        java_home = java.ensure().resolve().parent.parent
        self._as_user = {"user": "nobody"} if os.geteuid() == 0 else {}  # it refuses to run as root
        if self._as_user:
            if not all(folder.stat().st_mode & 0o001 for folder in java_home.parents):
                prefix = shutil.copytree(
                    java_home.parent.parent, self._folder / "java", symlinks=True
                )
                java_home = prefix / java_home.parent.name / java_home.name
            subprocess.run(["chown", "-R", "nobody", self._folder], check=True)
        self._environment = {
            "PATH": os.defpath,
            "ES_JAVA_HOME": str(java_home),
            "ES_JAVA_OPTS": f"-Xms{heap} -Xmx{heap} {java_options}",
        }
        keystore = ("bin/elasticsearch-keystore", "add", "-x", "-f", "bootstrap.password")
        self._run(*keystore, stdin=subprocess.PIPE).communicate(self.password.encode())
        self.start()

    def _run(self, *command, **options):
        with (self._folder / "output.log").open("ab") as log:
            options |= {"stdout": log, "stderr": log, **self._as_user}
            return subprocess.Popen(command, cwd=self._home, env=self._environment, **options)

    def start(self):
        self._process = self._run("bin/elasticsearch")
        deadline = time.monotonic() + 300
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                self.client.cluster.health(wait_for_status="yellow")
                return
            except (elasticsearch.TransportError, elasticsearch.ApiError):
                time.sleep(0.5)
        raise RuntimeError((self._folder / "output.log").read_text()[-3000:])

    def kill(self):
        if self._process.poll() is None:
            launcher = psutil.Process(self._process.pid)
            for process in (*launcher.children(recursive=True), launcher):
                process.kill()
            self._process.wait()

    def remove(self):
        self.kill()
        shutil.rmtree(self._folder, ignore_errors=True)


@pytest.fixture(scope="session")
def elastic():
    from conftest import QUICK_START  # a benchmark imports this module too

    server = ElasticServer(java_options=QUICK_START)
    yield server
    server.remove()


@pytest.fixture
def with_elastic(elastic, monkeypatch):
    monkeypatch.setenv("ELASTICSEARCH_URL", elastic.url)
    monkeypatch.setenv("ELASTICSEARCH_PASSWORD", elastic.password)
    return elastic


@pytest.fixture(params=["neo4j", "elasticsearch"])
def backend(request, database):
    if request.param == "elasticsearch":
        request.getfixturevalue("with_elastic")
        database.login = Login.from_environment()
    return request.param
