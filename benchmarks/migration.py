"""Upgrade a store of format 1 with SIGKILL at random moments, and compare it with one left alone.

python benchmarks/migration.py OLD_KGSTORE corpus/one-file.txt

OLD_KGSTORE is the `kgstore` command of commit 8e41c3b. It adds the text to the tests' old store.
"""

import hashlib
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

from kgstore.runtime import backup, processes
from kgstore.runtime.server import Server
from kgstore.store.database import Database, Login

from harness import run, scratch_store, start

FIXTURE = Path(__file__).parent.parent / "tests/fixtures/store-1/store.dump"
KILLS = 10
EVERYTHING = """
MATCH (n) RETURN [labels(n), properties(n)] AS item
UNION ALL MATCH (a)-[r]->(b) RETURN [a.kg_key, type(r), b.kg_key, properties(r)] AS item"""


def contents(server: Server) -> Counter[bytes]:
    with closing(Database(Login.managed(server))) as database:
        items = (json.dumps(row[0], sort_keys=True) for row in database.query(EVERYTHING, {}, 3600))
        return Counter(hashlib.sha256(item.encode()).digest() for item in items)


def begin_upgrade(server: Server) -> None:
    """Past the copy, which starts anew after each kill."""
    with closing(Database(Login.managed(server), upgrade=False)) as database:
        database.claim()


def kill_an_upgrade(server: Server, victim: str, seconds: float) -> bool:
    """Two commands open the store. False if the upgrade was over before the kill."""
    pid = server.start().pid
    first, second = (
        start("stats", stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) for _ in range(2)
    )
    with suppress(subprocess.TimeoutExpired):
        first.wait(seconds)
    under_way = first.poll() is None
    if victim == "server":
        processes.kill(pid)
    else:
        first.kill()
        second.kill()
    errors = [command.communicate()[1] for command in (first, second)]
    assert not any("Traceback" in text for text in errors), errors
    return under_way


def main(old: str, text: str, dump: Path) -> None:
    chance = random.Random(0)
    with scratch_store() as server:
        backup.restore(server, FIXTURE)
        subprocess.run([old, "-q", "corpus", "add", text], check=True)
        backup.backup(server, dump)
        begin_upgrade(server)
        upgrade, opening = run("stats").seconds, run("stats").seconds
        unbroken = contents(server)
        print(f"{unbroken.total():,} nodes and edges; the upgrade took {upgrade - opening:.1f} s")

        backup.restore(server, dump)
        begin_upgrade(server)
        kills: Counter[str] = Counter()
        for _ in range(KILLS):
            victim = chance.choice(("clients", "clients", "server"))
            moment = opening + chance.uniform(0, 2 * (upgrade - opening) / KILLS)
            kills[victim] += kill_an_upgrade(server, victim, moment)
        after = contents(server)
        refused = subprocess.run([old, "stats"], capture_output=True, text=True).stderr.strip()
    print(f"killed while a command ran: {dict(kills)}")
    print(f"missing {(unbroken - after).total()}, extra {(after - unbroken).total()}")
    print(f"the old kgstore says: {refused}")
    sys.exit(after != unbroken or "Upgrade kgstore" not in refused)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], sys.argv[2], Path(scratch, "old.dump"))
