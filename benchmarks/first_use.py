"""A new user's `make demo`, and then a cold commonsense answer, beside an earlier commit's.

python benchmarks/first_use.py 09dddd4

Each side is a new clone, with empty caches and a new store. So the network counts too.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

from harness import ROOT, cpu, seconds

LOSSES = ("keys", "ticket", "scarf", "wallet", "notes", "phone")


def demo(stack: ExitStack, commit: str) -> Callable[..., object]:
    """Returns what runs that clone's kgstore."""
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    subprocess.run(["git", "clone", "-q", ROOT, clone := folder / "clone"], check=True)
    subprocess.run(["git", "-C", clone, "checkout", "-q", commit], check=True)
    empty = ("KGSTORE_HOME", "KGSTORE_CACHE", "PIP_CACHE_DIR", "XDG_CACHE_HOME", "HF_HOME")
    environment = os.environ | {name: str(folder / name) for name in empty}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    where = {"cwd": clone, "env": environment, "text": True}

    def kgstore(*arguments: str) -> None:
        command = [clone / ".venv/bin/kgstore", "-q", *arguments]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **where)

    stack.callback(kgstore, "db", "stop")
    began, asked, first = time.perf_counter(), False, None
    with subprocess.Popen(["make", "demo"], stdout=subprocess.PIPE, **where) as make:
        for line in make.stdout:  # make prints each command before it runs it
            if asked and not first:
                first = time.perf_counter() - began
            asked = line.startswith((".venv/bin/kgstore ask", ".venv/bin/kgstore answer"))
    assert make.returncode == 0
    whole = time.perf_counter() - began
    size = int(subprocess.check_output(["du", "-sk", ".venv"], **where).split()[0]) * 1024 / 1e9
    print(
        f"{commit}: first answer at {first:.0f} s of {whole:.0f} s; .venv {size:.1f} GB", flush=True
    )
    return kgstore


def main(commit: str) -> None:
    print(cpu())
    with ExitStack() as stack:
        sides = [demo(stack, each) for each in (commit, "HEAD")]
        asking = ("answer", "--question", "How would Ana feel?", "-c", "upset", "-c", "glad")
        rows = [
            [
                seconds(partial(side, *asking, "--context", f"Ana lost her {loss}."))
                for side in sides
            ]
            for loss in LOSSES
        ]
    then, now = map(median, zip(*rows[1:], strict=True))
    print(
        f"a cold commonsense answer: {now:.1f} s, and {then:.1f} s at {commit}: {now / then:.2f}x"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
