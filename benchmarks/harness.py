"""What the benchmarks share: scratch stores, and measuring commands and calls."""

import io
import json
import multiprocessing
import os
import platform
import re
import resource
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import psutil

if TYPE_CHECKING:
    from kgstore.runtime.server import Server

KGSTORE = str(Path(sys.executable).with_name("kgstore"))
ROOT = Path(__file__).parent.parent
_NOT_THE_CHECKOUT = """
import sys
sys.meta_path[:] = [finder for finder in sys.meta_path if "editable" not in str(finder).lower()]
"""
COMMAND = "from kgstore.cli.main import main; main()"


class Run(NamedTuple):
    stdout: str
    seconds: float
    peak_gb: float

    def json(self) -> list[Any]:
        return [json.loads(line) for line in self.stdout.splitlines()]


@contextmanager
def scratch_store(*, started: bool = True) -> Iterator["Server"]:
    """A running Neo4j of its own, which commands use meanwhile. The user's is never touched."""
    from kgstore.runtime.server import Server

    before = dict(os.environ)
    with tempfile.TemporaryDirectory() as folder:
        for name in ("NEO4J_URI", "ELASTICSEARCH_URL"):
            os.environ.pop(name, None)
        os.environ["KGSTORE_HOME"] = folder
        server = Server()
        try:
            if started:  # which gives it today's format
                run("db", "start")
            yield server
        finally:
            server.stop()
            os.environ.clear()
            os.environ.update(before)


def start(*arguments: object, **options: Any) -> subprocess.Popen[str]:
    return subprocess.Popen([KGSTORE, "-q", *map(str, arguments)], text=True, **options)


def run(*arguments: object) -> Run:
    """Run a kgstore command, which must succeed."""
    with tempfile.TemporaryFile("w+") as out:
        began = time.perf_counter()
        process = start(*arguments, stdout=out)
        watched, peak = psutil.Process(process.pid), 0
        while process.poll() is None:
            # Sampled, since the kernel's own peak counts this process's memory before the exec.
            peak = max(peak, watched.memory_info().rss)
            time.sleep(0.005)
        seconds = time.perf_counter() - began
        if process.returncode:
            sys.exit(f"kgstore {arguments[0]} failed")
        out.seek(0)
        return Run(out.read(), seconds, peak / 1e9)


def seconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def peak_gb() -> float:
    """Of this process."""
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


def gpu_peak_gb() -> float:
    import torch

    return torch.cuda.max_memory_allocated() / 1e9 if torch.cuda.is_available() else 0


def apart(work: Callable[..., Any], *arguments: object) -> tuple[Any, float]:
    """Run `work` in a new process. Returns its result, and that process's peak memory."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(work, *arguments).result(), process.submit(peak_gb).result()


def first_lines(path: str, count: int, out: Path) -> Path:
    lines = Path(path).read_text(encoding="utf-8").splitlines(keepends=True)
    out.write_text("".join(lines[:count]), encoding="utf-8")
    return out


@contextmanager
def at_commit(commit: str) -> Iterator[Callable[..., str]]:
    """What runs Python code, with arguments, on kgstore as it was then. It returns the output."""
    command = ["git", "-C", str(ROOT), "archive", commit, "kgstore", "cli", "cypher"]
    archive = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    with tempfile.TemporaryDirectory() as site, tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(site, filter="data")
        for folder in ("cli", "cypher"):
            Path(site, folder).rename(Path(site, "kgstore", folder))

        def python(code: str, *arguments: object) -> str:
            line = [sys.executable, "-P", "-c", _NOT_THE_CHECKOUT + code, *map(str, arguments)]
            return subprocess.check_output(line, env={**os.environ, "PYTHONPATH": site}, text=True)

        yield python


def disk_mb(server: "Server") -> float:
    """Of pages in use, as Neo4j sets empty ones aside in large lots. Transaction logs are left
    out. Stopping the server writes everything out."""
    server.stop()
    size = 0
    for path in filter(Path.is_file, (server.folder / "data" / "databases").rglob("*")):
        with path.open("rb") as file:
            pages = iter(partial(file.read, 8192), b"")
            size += sum(len(page) for page in pages if page.strip(b"\0"))
    server.start()
    return size / 1e6


def cpu() -> str:
    described = Path("/proc/cpuinfo")
    if not described.exists():
        return platform.processor()
    text = described.read_text(encoding="utf-8")
    names = re.findall(r"model name\s*: (.*)", text)[:1]
    flags = sorted(set(re.findall(r"\b(?:avx2|avx512_vnni|avx_vnni|amx_int8|asimddp)\b", text)))
    return ", ".join([*names, f"{os.cpu_count()} cores", *flags])
