"""Parsing in a process of its own, so that a library's crash or hang costs only that file."""

import atexit
import gc
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any

import psutil

from kgstore.core.errors import InputError, KgstoreError, brief
from kgstore.core.files import TextFile
from kgstore.documents import limits
from kgstore.documents.blocks import Source
from kgstore.documents.formats import LINES, PAGES, Format
from kgstore.documents.passages import in_reading_order, passages
from kgstore.values.documents import Passage

_IDLE_SECONDS = 30
_WATCH_SECONDS = 0.2
_NESTING = 10_000
_ENDED = "ended"


class _Worker:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        self.replies = _messages(self.process.stdout, self._end)
        self.last_used = time.monotonic()

    def parse(self, file: TextFile, form: Format, note: Callable[[str], None]) -> Any:
        with suppress(OSError):  # it has ended, which its replies will say
            _send(self.process.stdin, (file, form))
        waits = 0  # counted, not timed: a laptop may sleep in between
        while waits * _WATCH_SECONDS < limits.STALL_SECONDS:
            try:
                kind, content = self.replies.get(timeout=_WATCH_SECONDS)
            except Empty:
                kind, content, waits = "", None, waits + 1
            if kind == "result":
                self.last_used = time.monotonic()
                return content
            if kind == _ENDED:
                raise form.unreadable(file, "it crashed the parser")
            if kind == "note":
                note(content)
            waits = 0 if kind else waits
            with suppress(psutil.Error):
                if psutil.Process(self.process.pid).memory_info().rss > limits.MEMORY_BYTES:
                    limit = f"{limits.MEMORY_BYTES // limits.MB:,} MB of memory"
                    raise InputError(f"{file} needs more than the limit of {limit}. Split it.")
        raise form.unreadable(file, f"the parser stalled for {limits.STALL_SECONDS} seconds")

    def _end(self) -> None:
        """Safe from the thread that reads replies: it leaves the pipe to the one that writes."""
        self.process.kill()
        self.process.wait()

    def stop(self) -> None:
        self._end()
        with suppress(OSError):
            assert self.process.stdin
            self.process.stdin.close()


# Starting one takes far longer than a small file does, so each waits a while for another.
_idle: SimpleQueue[_Worker] = SimpleQueue()


def parse(file: TextFile, form: Format, note: Callable[[str], None]) -> list[Passage]:
    worker = _take()
    try:
        result = worker.parse(TextFile(file.path.absolute(), file.encoding, str(file)), form, note)
    except BaseException:
        worker.stop()
        raise
    _idle.put(worker)
    if isinstance(result, KgstoreError):
        raise result
    return list(result)


def _take() -> _Worker:
    with suppress(Empty):
        while worker := _idle.get_nowait():
            fresh = time.monotonic() - worker.last_used < _IDLE_SECONDS / 2
            if fresh and worker.process.poll() is None:
                return worker
            worker.stop()
    return _Worker()


@atexit.register
def _stop_idle() -> None:
    while not _idle.empty():
        _idle.get().stop()


def _send(stream: IO[bytes] | None, message: object) -> None:
    assert stream
    pickle.dump(message, stream)
    stream.flush()


def _messages(stream: IO[bytes] | None, at_end: Callable[[], None]) -> SimpleQueue[Any]:
    """What comes through a pipe, in a queue, which unlike a pipe can be waited on for a time."""
    messages: SimpleQueue[Any] = SimpleQueue()

    def receive() -> None:
        assert stream
        with stream, suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                messages.put(pickle.load(stream))
        at_end()
        messages.put((_ENDED, None))

    threading.Thread(target=receive, daemon=True).start()
    return messages


def _result(source: Source, form: Format) -> list[Passage] | KgstoreError:
    try:
        found = passages(form.read(source))
        return list(
            found if form.places == LINES else in_reading_order(found, form.places == PAGES)
        )
    except KgstoreError as error:
        return error
    except Exception as error:
        return form.unreadable(source.file, brief(error))


def _serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not get among the replies
    sys.setrecursionlimit(_NESTING)
    gc.set_threshold(200_000)  # a document tree is millions of objects, and none is garbage
    requests = _messages(os.fdopen(os.dup(0), "rb"), lambda: os._exit(0))
    with suppress(Empty):
        while True:
            file, form = requests.get(timeout=_IDLE_SECONDS)
            source = Source(
                file,
                lambda text: _send(replies, ("note", text)),
                lambda: _send(replies, ("advanced", None)),
            )
            _send(replies, ("result", _result(source, form)))
    os._exit(0)


if __name__ == "__main__":
    _serve()
