"""Telling a call that hangs from one that is only long.

While a call takes long, a second connection asks Neo4j what its transactions are doing. No reply
means that Neo4j is frozen, unless it is seen to compute, as a new one does on a busy machine. A
lock whose holder does nothing means that the holder is frozen.
"""

import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from neo4j.exceptions import ConnectionAcquisitionTimeoutError, ServiceUnavailable

from kgstore.core.errors import brief

SILENT_SECONDS = 15
_TICK_SECONDS, _PARTING_SECONDS = 1.0, 2.0
_BUSY_SECONDS = 0.5
"""Of CPU time, within one silence. An idle Java uses less."""
_BUSY_SILENCES = 8


def is_silence(error: Exception) -> bool:
    """Whether a new connection got no reply, so that nothing was sent on it."""
    unopened = isinstance(error, ServiceUnavailable) and str(error).startswith("Couldn't connect")
    return isinstance(error, ConnectionAcquisitionTimeoutError) or (
        unopened and brief(error) == "timed out"
    )


class Watchdog:
    def __init__(
        self,
        owner: str,
        run: Callable[..., list[dict[str, Any]]],
        hang_up: Callable[[], object],
        cpu_seconds: Callable[[], float],
    ) -> None:
        """`owner` marks our transactions, `run` runs a query unwatched, and `hang_up` closes the
        connections, which wakes all who wait on them."""
        self.frozen = False
        """Calls fail at once meanwhile, or each step of a command would wait anew."""
        self.ended = 0
        """How many of our transactions it has ended, for waiting on a frozen holder."""
        self._owner, self._run, self._hang_up = owner, run, hang_up
        self._cpu_seconds = cpu_seconds
        self._excused = 0
        """For how many silences in a row the server has been computing."""
        self._calls: dict[object, float] = {}
        self._still: dict[str, int] = {}
        """For how many ticks each of our transactions has waited on the very same state."""
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="watchdog", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """A probe gets a moment to end, as the driver may fail to close a connection in use."""
        self._closed.set()
        if not self.frozen:
            self._thread.join(_PARTING_SECONDS)

    def is_busy(self) -> bool:
        """Whether a server that takes no connection is computing just now."""
        used = self._cpu_seconds()
        time.sleep(_TICK_SECONDS)
        return not self.frozen and self._cpu_seconds() - used > _BUSY_SECONDS / SILENT_SECONDS

    @contextmanager
    def watching(self) -> Iterator[None]:
        self._calls[call := object()] = time.monotonic()
        try:
            yield
        finally:
            del self._calls[call]

    def _watch(self) -> None:
        while not self._closed.wait(_TICK_SECONDS):
            oldest = min(self._calls.copy().values(), default=time.monotonic())
            if self.frozen or time.monotonic() - oldest > _TICK_SECONDS:
                answered, used = threading.Event(), self._cpu_seconds()
                threading.Thread(target=self._probe, args=[answered], daemon=True).start()
                # Ticks and not the clock, since this process may itself have been suspended.
                silent = not any(answered.wait(1) for _ in range(SILENT_SECONDS))
                busy = silent and self._cpu_seconds() - used > _BUSY_SECONDS
                self._excused = self._excused + 1 if busy else 0
                self.frozen = silent and not 0 < self._excused < _BUSY_SILENCES
                if self.frozen:
                    self._hang_up()

    def _probe(self, answered: threading.Event) -> None:
        try:
            if stuck := self._stuck(self._run("server/transactions")):
                self.ended += 1
                self._run("server/terminate", ids=stuck)
        except Exception as error:  # a refusal is no silence, and the call will hear it too
            if is_silence(error):
                return
        answered.set()

    def _stuck(self, transactions: list[dict[str, Any]]) -> list[str]:
        running = {t["id"]: t["progress"] for t in transactions if t["status"] == "Running"}
        waits = {
            repr((ours["id"], [running[holder] for holder in holders])): ours["id"]
            for ours in transactions
            if ours["owner"] == self._owner
            and (holders := re.findall(r"[\w.-]+-transaction-\d+", ours["status"]))
            and running.keys() >= set(holders)
        }
        self._still = {state: self._still.get(state, 0) + 1 for state in waits}
        return [waits[state] for state, ticks in self._still.items() if ticks >= SILENT_SECONDS]
