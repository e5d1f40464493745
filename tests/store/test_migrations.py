"""An upgrade ends the same, whatever happens meanwhile."""

import random
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import old_store
import pytest

from kgstore import StoreError
from kgstore.store.database import FORMAT, Database, Transaction
from kgstore.store.migrations import upgrade
from kgstore.store.migrations.step import Step, batches

from conftest import raw, snapshot

KILLED_AT_A_QUERY = """
import itertools, os, signal, sys
from kgstore.store.database import Database, Login, Transaction
run, number = Transaction.run, itertools.count(1)
def dying(*arguments, **parameters):
    rows = run(*arguments, **parameters)
    if next(number) == int(sys.argv[1]):
        os.kill(os.getpid(), signal.SIGKILL)
    return rows
Transaction.run = dying
from kgstore.store.migrations.upgrade import run_pending_steps
run_pending_steps(Database(Login.from_environment(), upgrade=False), backed_up=True)
"""


@pytest.fixture
def old(database):
    old_store.load(database, 1)
    return database


@pytest.fixture
def steps(database, monkeypatch):
    """The list of steps, for a test to add to."""
    (store,) = database.read("schema/format")
    monkeypatch.setattr(upgrade, "STEPS", list(upgrade.STEPS))
    yield upgrade.STEPS
    raw(database, "MATCH (s:Store) SET s += $store", store=store)


def tallying(fail_at=()):
    """A step of ten batches, each of which leaves a node."""

    def batch(transaction, cursor):
        number = int(cursor or 0)
        transaction._transaction.run("CREATE (:Tally {number: $number})", number=number).consume()
        if number in fail_at:
            raise KeyboardInterrupt
        return str(number + 1) if number < 9 else None

    return batches("tally", batch)


def tallies(database):
    return sorted(row["n"] for row in raw(database, "MATCH (t:Tally) RETURN t.number AS n"))


@pytest.mark.parametrize("format", [1, 2])
def test_a_migration_that_is_killed_ends_as_one_that_was_not(database, format, monkeypatch):
    old_store.load(old := database, format)
    queries, run = [], Transaction.run
    monkeypatch.setattr(Transaction, "run", lambda *a, **p: queries.append(a[1]) or run(*a, **p))
    old_store.upgrade(old)
    unbroken, total = snapshot(old), len(queries)
    old_store.load(old, format)
    chance, kills = random.Random(0), 0
    while True:
        moment = chance.randint(2, 4 + total // 4) + kills
        status = subprocess.run([sys.executable, "-c", KILLED_AT_A_QUERY, str(moment)]).returncode
        if status != -signal.SIGKILL:
            break
        kills += 1
    assert status == 0 and kills > 1
    assert snapshot(old) == unbroken


def test_the_format_is_raised_before_the_first_step(old, steps):
    seen = []
    steps.insert(0, Step("look", lambda database: seen.extend(database.read("schema/format"))))
    old_store.upgrade(old)
    assert [(store["format"], store["steps"]) for store in seen] == [(FORMAT, [])]


def test_a_later_step_runs_on_a_current_store_and_resumes_at_its_batch(database, steps):
    steps.append(tallying(fail_at=[4]))
    with pytest.raises(KeyboardInterrupt):
        Database(database.login)
    assert tallies(database) == [0, 1, 2, 3]
    steps[-1] = tallying(fail_at=[0, 3])
    for _ in range(2):
        Database(database.login).close()
    assert tallies(database) == list(range(10))


def test_those_who_open_an_old_store_together_share_the_work(old, steps):
    steps.append(tallying())
    raw(old, "DROP INDEX kgstore_term_text")
    together = threading.Barrier(4)

    def open_it(_):
        together.wait()
        old_store.upgrade(old)
        return tallies(old)

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(open_it, range(4))) == [list(range(10))] * 4
    assert old_store.lost(old, 1) == []
    assert raw(old, "SHOW INDEXES YIELD name WHERE name = 'kgstore_term_text'")


@pytest.mark.parametrize(("change", "said"), [(1, "Upgrade kgstore"), (-1, "replaced")])
def test_an_open_store_is_not_written_once_its_format_is_another(database, steps, change, said):
    raw(database, "MATCH (s:Store) SET s.format = s.format + $change REMOVE s.steps", change=change)
    before = snapshot(database)
    with pytest.raises(StoreError, match=said):
        database.write("schema/step_finished", step="never")
    with pytest.raises(StoreError, match=said):
        database.change_schema("schema/create")
    assert snapshot(database) == before


def test_a_write_that_waited_for_the_lock_sees_the_new_format(database, steps):
    blocked = "SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked'"
    with (
        ThreadPoolExecutor(1) as thread,
        database._driver.session() as session,
        session.begin_transaction() as newer,
    ):
        newer.run("MATCH (s:Store) SET s.format = s.format + 1").consume()
        write = thread.submit(database.write, "schema/step_finished", step="never")
        while not raw(database, blocked):
            assert not write.done()
        newer.commit()
        with pytest.raises(StoreError, match="Upgrade kgstore"):
            write.result()
    assert database.read("schema/format")[0]["format"] == FORMAT + 1
