"""The connection to Neo4j, its transactions, and its errors in kgstore's words."""

import re
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import neo4j
from neo4j.exceptions import (
    ClientError,
    DatabaseError,
    DriverError,
    Neo4jError,
)

from kgstore.core.errors import InputError, StalledError, StoreError, UnreachableError, brief
from kgstore.runtime import disk
from kgstore.store.login import Login as Login
from kgstore.store.parameters import check_parameters
from kgstore.store.queries import cypher, with_identifiers
from kgstore.store.watchdog import SILENT_SECONDS, Watchdog, is_silence

FORMAT = 3
_OLDEST_SERVER = (5, 26)
_DIALECT = "CYPHER 5 "  # a newer server may default to Cypher 25, which 5.26 does not know
_COLLISIONS = 10
_BEAT_SECONDS = 2.0
_FROZEN_HOLDER = (
    "Another program holds a lock in Neo4j, and does nothing. It may be a frozen kgstore service "
    "or command: resume it or end it, and run this command again. What was stored is kept."
)

Row = dict[str, Any]
T = TypeVar("T")


class _Rows(list[Any]):
    """The driver prints each parameter for its debug log, even when that is off. For vectors,
    that took ten times as long as sending them."""

    def __repr__(self) -> str:
        return f"[{len(self)} rows]"


class _AutoCommit(NamedTuple):
    """For a lone query. It takes one round trip, and an explicit transaction three."""

    session: neo4j.Session
    owner: str

    def run(self, text: str, parameters: Row) -> neo4j.Result:
        return self.session.run(neo4j.Query(text, {"kgstore": self.owner}), parameters)


class Transaction:
    def __init__(self, transaction: Any) -> None:
        self._transaction = transaction

    def run(
        self, name: str, identifiers: dict[str, str] | None = None, /, **parameters: Any
    ) -> list[Row]:
        """Run cypher/NAME.cypher."""
        text = with_identifiers(name, identifiers) if identifiers else cypher(name)
        sent = {key: _Rows(v) if type(v) is list else v for key, v in parameters.items()}
        result = self._transaction.run(_DIALECT + text, sent)
        keys = result.keys()
        return [dict(zip(keys, record, strict=True)) for record in result]

    def read(self, name: str, /, **parameters: Any) -> list[Row]:
        """So that what reads a Database can read under a write's lock too."""
        return self.run(name, **parameters)


class Database:
    """Threads may share one: each call has a session of its own."""

    def __init__(self, login: Login, *, upgrade: bool = True) -> None:
        """Without `upgrade` the store is only looked at, and may have an older format."""
        self.login = login
        self._driver = _driver(login)
        self._owner = secrets.token_hex(8)
        self._watchdog = Watchdog(
            self._owner, self._unwatched, self._replace_driver, lambda: self.login.cpu_seconds()
        )
        self._reconnecting = threading.Lock()
        try:
            try:
                self._check_versions()
            except UnreachableError:
                # Another command may have stopped the managed server, to back it up or upgrade it.
                if not (upgrade and login.server and login.server.is_stopped()):
                    raise
                self.reconnect()
                self._check_versions()
            if upgrade:
                # Imported here, since its steps use this class.
                from kgstore.store.migrations.upgrade import run_pending_steps

                run_pending_steps(self)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._watchdog.close()
        self._driver.close()

    def reconnect(self) -> None:
        """Start the managed Neo4j again if it has stopped, and follow it to its new port."""
        with self._reconnecting:
            if server := self.login.server:
                login = replace(Login.managed(server), connections=self.login.connections)
                if login != self.login:
                    self.login = login
                    self._replace_driver()

    def read(self, name: str, /, **parameters: Any) -> list[Row]:
        def once(session: neo4j.Session) -> list[Row]:
            return Transaction(_AutoCommit(session, self._owner)).run(name, **parameters)

        return self._sent(neo4j.READ_ACCESS, once)

    def stream(self, name: str, /, **parameters: Any) -> Iterator[Row]:
        """Like `read`, for results too large to hold."""
        with self._session(neo4j.READ_ACCESS) as session:
            yield from map(dict, session.run(_DIALECT + cypher(name), parameters))

    def write(self, name: str, /, **parameters: Any) -> list[Row]:
        return self.transact(lambda transaction: transaction.run(name, **parameters))

    def transact(self, work: Callable[[Transaction], T]) -> T:
        """Run `work` in one write transaction. It may be run again, so it must be idempotent."""

        def locked(transaction: Transaction) -> T:
            for store in transaction.run("write/lock"):
                _require_current(store["format"])
            return work(transaction)

        self._require_room()
        return self._run(neo4j.WRITE_ACCESS, locked)

    def rehearse(self, work: Callable[[Transaction], T]) -> T:
        """As `transact`, but what `work` writes is rolled back, and so reaches no log either."""
        results: list[T] = []

        def undone(transaction: Transaction) -> None:
            results.append(work(transaction))
            transaction._transaction.rollback()

        self.transact(undone)
        return results[-1]

    @contextmanager
    def taking_turn(self, corpus: str) -> Iterator[None]:
        """Hold a corpus's lock, and commit nothing. The lock dies with this process."""
        done = threading.Event()

        def beat() -> None:
            with suppress(Neo4jError, DriverError):  # the next write finds the turn lost
                while not done.wait(_BEAT_SECONDS):
                    transaction.run("server/beat", corpus=corpus)

        with (
            self._session(neo4j.WRITE_ACCESS) as session,
            closing(session.begin_transaction({"kgstore": self._owner, "corpus": corpus})) as held,
        ):
            transaction, heart = Transaction(held), threading.Thread(target=beat, daemon=True)
            transaction.run("corpus/turn", corpus=corpus)
            heart.start()
            try:
                yield
            finally:
                done.set()
                heart.join()

    def claim(self) -> None:
        """Mark the store as of this format. It waits for the write that is under way."""
        self._require_room()
        self._run(neo4j.WRITE_ACCESS, lambda tx: tx.run("schema/stamp", format=FORMAT))

    def change_schema(self, name: str, **identifiers: str) -> None:
        """Run a file of schema statements, and wait for its indexes."""

        def change(transaction: Transaction) -> None:
            for statement in with_identifiers(name, identifiers).strip().split(";\n"):
                transaction._transaction.run(_DIALECT + statement).consume()

        self.transact(lambda _: None)  # a write's checks; no transaction may do both kinds of work
        self._run(neo4j.WRITE_ACCESS, change)
        while self.read("schema/await"):
            time.sleep(0.05)

    def query(self, text: str, parameters: Row, seconds: float) -> Iterator[neo4j.Record]:
        """Stream the rows of a user's query, which the server keeps from writing."""
        check_parameters(parameters)
        with self._session(neo4j.READ_ACCESS) as session:
            try:
                with session.begin_transaction(timeout=seconds) as transaction:
                    try:
                        records = transaction.run(text, parameters)
                    except (TypeError, ValueError, OverflowError) as error:
                        raise InputError(
                            f"Neo4j cannot take a parameter: {brief(error)}. Give numbers, texts, "
                            "dates, lists and maps."
                        ) from error
                    yield from records
            except Neo4jError as error:
                if fault := _query_fault(error, seconds):
                    raise InputError(fault) from error
                raise

    def _check_versions(self) -> None:
        try:
            stored = self.read("schema/format")
        except ValueError as error:  # the driver's word for a host or port that cannot exist
            raise StoreError(self.login.advice(error)) from error
        for store in stored:
            _refuse_newer(store["format"])
        if not self.login.server:
            version = self.read("schema/server")[0]["version"]
            if tuple(map(int, re.findall(r"\d+", version)[:2])) < _OLDEST_SERVER:
                raise StoreError(f"{self.login.uri} runs Neo4j {version}. Use 5.26 or later.")

    def _run(self, mode: str, work: Callable[[Transaction], T]) -> T:
        def commit(session: neo4j.Session) -> T:
            with session.begin_transaction({"kgstore": self._owner}) as transaction:
                return work(Transaction(transaction))

        return self._sent(mode, commit)

    def _sent(self, mode: str, commit: Callable[[neo4j.Session], T]) -> T:
        """One transaction. Neo4j rolls back one of two that collide, and that one is sent again.
        The driver would do so too, but would also wait for a server that is stopped or frozen."""
        with self._session(mode) as session:
            for _ in range(_COLLISIONS):
                try:
                    return commit(session)
                except DriverError as error:
                    if not (is_silence(error) and self._watchdog.is_busy()):
                        raise
                except Neo4jError as error:
                    if not re.search("DeadlockDetected|Schema.*AlreadyExists", error.code or ""):
                        raise
            return commit(session)

    def _unwatched(self, name: str, **parameters: Any) -> list[Row]:
        with self._driver.session(database=self.login.database) as session:
            return session.run(_DIALECT + cypher(name), parameters).data()

    def _replace_driver(self) -> None:
        earlier, self._driver = self._driver, _driver(self.login)
        earlier.close()

    @contextmanager
    def _session(self, mode: str) -> Iterator[neo4j.Session]:
        if self._watchdog.frozen:
            raise StalledError(self.login.frozen())
        ended = self._watchdog.ended
        # Only a cluster needs them, and after a restore they would wait for a write that is gone.
        routed = self.login.uri.startswith("neo4j")
        bookmarks = self._driver.execute_query_bookmark_manager if routed else None
        try:
            with (
                self._watchdog.watching(),
                self._driver.session(
                    database=self.login.database,
                    default_access_mode=mode,
                    bookmark_manager=bookmarks,
                ) as session,
            ):
                yield session
        except (Neo4jError, DriverError, OSError) as error:
            if self._watchdog.frozen or is_silence(error):
                self._watchdog.frozen = True
                raise StalledError(self.login.frozen()) from error
            if isinstance(error, OSError):
                raise
            if self._watchdog.ended > ended:
                raise StalledError(_FROZEN_HOLDER) from error
            raise self._failure(error) from error

    def _failure(self, error: Neo4jError | DriverError) -> StoreError:
        if server := self.login.server:
            if isinstance(error, DatabaseError):
                server.end_if_broken()
            if not isinstance(error, ClientError) and not disk.has_room(server.home):
                return disk.full(server.home)
        return UnreachableError(self.login.advice(error))

    def _require_room(self) -> None:
        if self.login.server:
            disk.require_room(self.login.server.home)


def _driver(login: Login) -> neo4j.Driver:
    try:
        return neo4j.GraphDatabase.driver(
            login.uri,
            auth=(login.username, login.password) if login.password else None,
            connection_timeout=10,
            connection_acquisition_timeout=SILENT_SECONDS,
            connection_write_timeout=SILENT_SECONDS,
            liveness_check_timeout=1,  # Neo4j may have been restarted since a connection's last use
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )
    except (DriverError, ValueError) as error:
        raise StoreError(login.advice(error)) from error


def _refuse_newer(format: int) -> None:
    if format > FORMAT:
        raise StoreError(
            f"This store has format {format}, and this kgstore reads formats up to {FORMAT}. "
            "Upgrade kgstore; nothing was changed."
        )


def _require_current(format: int) -> None:
    _refuse_newer(format)
    if format < FORMAT:
        raise StoreError(
            f"The store was replaced by one of format {format} while it was open. "
            "Run the command again, or open a new KGStore: that upgrades it."
        )


def _query_fault(error: Neo4jError, seconds: float) -> str | None:
    code = error.code or ""
    if "TransactionTimedOut" in code:
        return f"The query passed its time limit of {seconds:g} s. Narrow it, or raise --timeout."
    if code.endswith(("AccessMode", "Forbidden")):
        return f"Queries are read-only, and read no files or URLs. Neo4j: {error.message}"
    if ".Statement." in code or ".Procedure." in code or "Memory" in code:
        return f"The query failed: {error.message}"
    return None
