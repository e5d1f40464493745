"""Starting and ending the Java processes that may outlive a command."""

import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

import psutil

_STOP_SECONDS = 120


def detach(command: Sequence[str], folder: Path, output: IO[bytes]) -> int:
    """Start a process that outlives this command, and its Ctrl-C. Returns its id."""
    return subprocess.Popen(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=subprocess.STDOUT,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),  # Windows: a console of its own
    ).pid


def stop(pid: int) -> None:
    """Ask a detached process to finish its work and end, and wait for that."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        if sys.platform == "win32":  # where every signal to another console's process is a kill
            script = Path(__file__).with_name("ctrl_c.py")
            subprocess.run([sys.executable, "-I", script, str(pid)], check=False)
        else:
            process.send_signal(signal.SIGTERM)
            process.resume()  # a suspended one would not hear it
        _await_end(process, _STOP_SECONDS)


def kill(pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        _await_end(psutil.Process(pid), 0)


def is_suspended(pid: int) -> bool:
    with suppress(psutil.Error):
        return psutil.Process(pid).status() == psutil.STATUS_STOPPED
    return False


def cpu_seconds(pid: int) -> float:
    with suppress(psutil.Error):
        return sum(psutil.Process(pid).cpu_times()[:2])
    return 0.0


def working_folder(pid: int, argument: str) -> Path | None:
    """Where the process works, under that folder's present name. None unless it is alive and has
    this argument: after a reboot, the id may be another program's."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if argument in process.cmdline() and (folder := process.cwd()):
            return Path(folder)
    return None


def started_with(argument: str) -> Iterator[tuple[int, Path]]:
    """The id and working folder of each process that has this argument."""
    for pid in psutil.pids():
        if folder := working_folder(pid, argument):
            yield pid, folder


def _await_end(process: psutil.Process, patience: float) -> None:
    deadline = time.monotonic() + patience
    # Its threads hold the store's lock a moment longer than it has a command line.
    while process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1:
        if time.monotonic() >= deadline:
            process.kill()
        time.sleep(0.05)
