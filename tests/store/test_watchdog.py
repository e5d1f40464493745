"""Silence means a frozen server only if that is not computing either."""

import itertools
import threading
import time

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


def test_closing_waits_for_the_probe_that_is_using_a_connection():
    began, ended = threading.Event(), threading.Event()

    def probe(_):
        began.set()
        time.sleep(0.1)
        ended.set()
        return []

    watcher = watchdog.Watchdog("owner", probe, hang_up=lambda: None, cpu_seconds=lambda: 0.0)
    with watcher.watching():
        assert began.wait(60)
    watcher.close()
    assert ended.is_set()
