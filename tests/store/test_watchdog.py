"""Silence means a frozen server only if that is not computing either."""

import itertools
import threading

import pytest

from kgstore.store import watchdog


@pytest.mark.parametrize(("cpu", "probes"), [(0.0, 1), (1.0, 3)])
def test_a_computing_server_is_given_longer_but_not_for_ever(monkeypatch, cpu, probes):
    monkeypatch.setattr(watchdog, "SILENT_SECONDS", 0)
    monkeypatch.setattr(watchdog, "_TICK_SECONDS", 0.01)
    monkeypatch.setattr(watchdog, "_BUSY_SILENCES", 3)
    readings, hung_up = itertools.count(), threading.Event()

    def hang_up():
        watcher.close()
        hung_up.set()

    watcher = watchdog.Watchdog("us", lambda _: [], hang_up, lambda: cpu * next(readings))
    with watcher.watching():
        assert hung_up.wait(30)
    assert watcher.frozen and next(readings) == 2 * probes
