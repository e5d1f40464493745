"""The connection to Neo4j, its transactions, and its errors in kgstore's words."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any, TypeVar

import neo4j
from neo4j.exceptions import ClientError, DatabaseError, DriverError, Neo4jError, TransientError

from kgstore.core.errors import InputError, StoreError, brief
from kgstore.runtime import disk
from kgstore.store.login import Login as Login
from kgstore.store.parameters import check_parameters
from kgstore.store.queries import cypher, with_identifiers

FORMAT = 2
_OLDEST_SERVER = (5, 26)
_DIALECT = "CYPHER 5 "  # a newer server may default to Cypher 25, which 5.26 does not know
_DEADLOCKS = 10
_RETRY_SECONDS = 2.0  # a stopped server must not cost the default 30

Row = dict[str, Any]
T = TypeVar("T")


class _Rows(list[Any]):
    """The driver prints each parameter for its debug log, even when that is off. For vectors,
    that took ten times as long as sending them."""

    def __repr__(self) -> str:
        return f"[{len(self)} rows]"


class Transaction:
    def __init__(self, transaction: neo4j.ManagedTransaction) -> None:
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


class Database:
    """Threads may share one: each call has a session of its own."""

    def __init__(self, login: Login, *, upgrade: bool = True) -> None:
        """Without `upgrade` the store is only looked at, and may have an older format."""
        self.login = login
        try:
            self._driver = neo4j.GraphDatabase.driver(
                login.uri,
                auth=(login.username, login.password) if login.password else None,
                connection_timeout=10,
                max_transaction_retry_time=_RETRY_SECONDS,
                initial_retry_delay=0.2,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (DriverError, ValueError) as error:
            raise StoreError(login.advice(error)) from error
        try:
            self._check_versions()
            if upgrade:
                # Imported here, since its steps use this class.
                from kgstore.store.migrations.upgrade import run_pending_steps

                run_pending_steps(self)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._driver.close()

    def read(self, name: str, /, **parameters: Any) -> list[Row]:
        with self._session() as session:
            return session.execute_read(lambda tx: Transaction(tx).run(name, None, **parameters))

    def stream(self, name: str, /, **parameters: Any) -> Iterator[Row]:
        """Like `read`, for results too large to hold."""
        with self._session(neo4j.READ_ACCESS) as session:
            yield from map(dict, session.run(_DIALECT + cypher(name), parameters))

    def write(self, name: str, /, **parameters: Any) -> list[Row]:
        return self.transact(lambda transaction: transaction.run(name, **parameters))

    def transact(self, work: Callable[[Transaction], T]) -> T:
        """Run `work` in one write transaction. It may be run again, so it must be idempotent."""

        def locked(managed: neo4j.ManagedTransaction) -> T:
            transaction = Transaction(managed)
            for store in transaction.run("write/lock"):
                _require_current(store["format"])
            return work(transaction)

        self._require_room()
        with self._session() as session:
            return _write(session, locked)

    @contextmanager
    def holding(self, name: str, /, **parameters: Any) -> Iterator[None]:
        """Hold the locks that a query takes, and commit nothing. They die with this process."""
        with self._session() as session, closing(session.begin_transaction()) as transaction:
            transaction.run(_DIALECT + cypher(name), parameters).consume()
            yield

    def claim(self) -> None:
        """Mark the store as of this format. It waits for the write that is under way."""
        self._require_room()
        with self._session() as session:
            _write(session, lambda tx: Transaction(tx).run("schema/stamp", format=FORMAT))

    def change_schema(self, name: str, **identifiers: str) -> None:
        """Run a file of schema statements, and wait for its indexes."""

        def change(transaction: neo4j.ManagedTransaction) -> None:
            for statement in with_identifiers(name, identifiers).strip().split(";\n"):
                transaction.run(_DIALECT + statement).consume()

        self.transact(lambda _: None)  # a write's checks; no transaction may do both kinds of work
        with self._session() as session:
            try:
                _write(session, change)
            except Neo4jError as error:
                if "AlreadyExists" not in (error.code or ""):
                    raise
                _write(session, change)  # another process made it at the same moment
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

    @contextmanager
    def _session(self, mode: str = neo4j.WRITE_ACCESS) -> Iterator[neo4j.Session]:
        with (
            self._errors(),
            self._driver.session(
                database=self.login.database,
                default_access_mode=mode,
                bookmark_manager=self._driver.execute_query_bookmark_manager,
            ) as session,
        ):
            yield session

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (Neo4jError, DriverError) as error:
            if server := self.login.server:
                if isinstance(error, DatabaseError):
                    server.end_if_broken()
                if not isinstance(error, ClientError) and not disk.has_room(server.home):
                    raise disk.full(server.home) from error
            raise StoreError(self.login.advice(error)) from error

    def _require_room(self) -> None:
        if self.login.server:
            disk.require_room(self.login.server.home)


def _write(session: neo4j.Session, work: Callable[[neo4j.ManagedTransaction], T]) -> T:
    """The driver's retries are bound by time, which one slow transaction can use up."""
    for _ in range(_DEADLOCKS):
        try:
            return session.execute_write(work)
        except TransientError as error:
            if "DeadlockDetected" not in (error.code or ""):
                raise
    return session.execute_write(work)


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
