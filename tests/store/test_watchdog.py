import threading
import time

from kgstore.store.watchdog import Watchdog


def test_closing_waits_for_the_probe_that_is_using_a_connection():
    began, ended = threading.Event(), threading.Event()

    def probe(_):
        began.set()
        time.sleep(0.1)
        ended.set()
        return []

    watchdog = Watchdog("owner", probe, hang_up=lambda: None, cpu_seconds=lambda: 0.0)
    with watchdog.watching():
        assert began.wait(60)
    watchdog.close()
    assert ended.is_set()
