"""Install the last commit outside the checkout, from its git URL and then from a wheel. Each time
it must add a folder, answer from it, and serve the page.

python scripts/check_install.py
"""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import urlopen

ROOT = Path(__file__).resolve().parent.parent


def run(*command: object) -> str:
    return subprocess.check_output(list(map(str, command)), text=True)


def fetched(url: str) -> bytes:
    for _ in range(120):
        with suppress(OSError), urlopen(url, timeout=30) as reply:
            return reply.read()
        time.sleep(1)
    sys.exit(f"{url} does not answer.")


def check(corpus: str) -> None:
    kgstore = "venv/bin/kgstore"
    run(kgstore, "-q", "corpus", "add", "team", "--corpus", corpus)
    reply = run(kgstore, "-q", "ask", "how do i drain the velm pump", "--corpus", corpus, "--json")
    assert "Close valve V2" in json.loads(reply)["answer"], reply
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen(
        [kgstore, "-q", "serve", "--port", str(port)], stdout=subprocess.DEVNULL
    ) as service:
        try:
            for file in (ROOT / "kgstore/service/page").iterdir():
                path = "" if file.suffix == ".html" else f"page/{file.name}"
                assert fetched(f"http://127.0.0.1:{port}/{path}") == file.read_bytes(), file.name
        finally:
            service.terminate()
    print(f"From {corpus}: it adds, answers and serves the page.", flush=True)


def main() -> None:
    pip, url = ("venv/bin/pip", "--quiet"), f"git+{ROOT.as_uri()}"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["KGSTORE_HOME"] = str(Path(folder, "home"))
        shutil.copytree(ROOT / "examples/team", "team")
        run(sys.executable, "-m", "venv", "venv")
        run(*pip, "install", "--no-compile", url)
        try:
            check("git")
            run(*pip, "wheel", "--no-deps", url)
            run(*pip, "install", "--no-deps", "--force-reinstall", *Path().glob("*.whl"))
            check("wheel")
        finally:
            run("venv/bin/kgstore", "-q", "db", "stop")


if __name__ == "__main__":
    main()
