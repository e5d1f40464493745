"""The Neo4j that kgstore runs for the user: one server for each KGSTORE_HOME."""

import base64
import json
import os
import secrets
import shutil
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from string import Template

from kgstore.core.errors import InputError, StalledError, StoreError
from kgstore.core.progress import log
from kgstore.runtime import class_archive, disk, folders, neo4j_tools, processes
from kgstore.runtime.saving import save_text
from kgstore.runtime.style import browser_style
from kgstore.runtime.uploads import Uploads

USERNAME = "neo4j"
MAIN_CLASS = "org.neo4j.server.CommunityEntryPoint"
_MODE = "--console-mode"
_USUAL_PORTS = (7687, 7474)
_START_SECONDS = 600  # recovery after a crash comes first
# By default, compiling takes as long as a new server's queries do. With less inlining it takes
# under half of that, and the queries are as quick.
_COMPILER = ("-XX:MaxInlineLevel=6", "-XX:InlineSmallCode=500", "-XX:FreqInlineSize=100")
# Neo4j's cosine is Lucene's, which fuses multiplying and adding on some CPUs, and rounds otherwise.
_ROUNDING = ("-Dlucene.useScalarFMA=false", "-Dlucene.useVectorFMA=false")
PACKED = Path("databases/neo4j/kgstore")
"""Below a `data` folder: where uploads lie while a dump is made or read, so that it holds them."""


@dataclass(frozen=True)
class Running:
    pid: int
    bolt_port: int
    http_port: int
    ready: bool = False

    @property
    def bolt_url(self) -> str:
        return f"bolt://127.0.0.1:{self.bolt_port}"

    @property
    def browser_url(self) -> str:
        return f"http://127.0.0.1:{self.http_port}/browser/"


class Server:
    """Its methods are safe between threads as between processes: both take the folder's lock."""

    def __init__(self, home: str | os.PathLike[str] | None = None) -> None:
        self.home = folders.home(home)
        self.folder = self.home / "neo4j"
        self.password_file = self.home / "password"
        self.log_file = self.folder / "console.log"
        self._state_file = self.home / "server.json"
        self._incoming = self.home / "restored"
        self._home_argument = f"--home-dir={self.folder}"

    def password(self) -> str:
        return self.password_file.read_text(encoding="utf-8").strip()

    def status(self) -> Running | None:
        """The server's process, if it is alive."""
        try:
            running = Running(**json.loads(self._state_file.read_text(encoding="utf-8")))
        except (FileNotFoundError, ValueError):
            return None
        # The working folder follows a renamed home, and not a copied one. A home that is moved to
        # another disk leaves its server in a folder that is gone.
        folder = processes.working_folder(running.pid, _MODE)
        return running if folder and (self._is_own(folder) or not folder.exists()) else None

    def is_stopped(self) -> bool:
        """Or on its way up or down."""
        running = self.status()
        return not (running and running.ready)

    def start(self) -> Running:
        running = self.status()
        if running and processes.is_suspended(running.pid):
            raise StalledError(f"Neo4j is frozen: its process is suspended. {thawing(running.pid)}")
        if running and running.ready and not self._is_broken(running):
            return running
        with folders.exclusive(self.folder):
            return self._start()

    def stop(self) -> bool:
        """Stop the server. False if it was not running."""
        with folders.exclusive(self.folder):
            return self._stop()

    def end_if_broken(self) -> None:
        """For a caller whose write has failed, so that no shutdown finds the server like that."""
        if (running := self.status()) and self._is_broken(running):
            with folders.exclusive(self.folder):
                self._end_if_broken()

    @contextmanager
    def at_rest(self) -> Iterator[None]:
        """The store's files are complete meanwhile. Other commands wait, then start it again."""
        with folders.exclusive(self.folder):
            self._start()  # only a start recovers from a crash
            self._stop()
            yield

    def replace_data(self, data: Path) -> None:
        """Put the `data` folder of another Neo4j, on the same disk, in the store's place."""
        with folders.exclusive(self.folder):
            self._stop()
            self._take_incoming()
            data.replace(self._incoming)  # the one moment at which the store changes
            self._take_incoming()

    def _take_incoming(self) -> None:
        """Whoever starts the server next finishes this, if it is killed."""
        if (uploads := Uploads(self._incoming / PACKED).folder).exists():
            with suppress(FileNotFoundError):
                Uploads(self.home).folder.replace(self._incoming / "dropped")
            uploads.replace(Uploads(self.home).folder).chmod(0o700)
        for part in ("databases", "transactions"):
            if (new := self._incoming / part / "neo4j").exists():
                live = self.folder / "data" / part / "neo4j"
                live.mkdir(parents=True, exist_ok=True)
                shutil.rmtree(live)
                new.replace(live)
        shutil.rmtree(self._incoming, ignore_errors=True)
        shutil.rmtree(self.folder / "data" / PACKED, ignore_errors=True)  # a killed backup's too

    def _start(self) -> Running:
        self._end_if_broken()
        running = self.status()
        if running and running.ready:
            return running
        running = running or self._launch(_USUAL_PORTS)
        if not self._came_up(running):
            # Another program may have taken a port between our look and Neo4j's bind.
            running = self._launch((0, 0))
            if not self._came_up(running):
                if not disk.has_room(self.home):
                    raise disk.full(self.home)
                raise StoreError(f"Neo4j did not start: {self._failure()}\nSee {self.log_file}.")
        return self._record(replace(running, ready=True))

    def _stop(self) -> bool:
        running = self.status()
        if not running:
            return False
        log.info("Stopping Neo4j")
        disk.has_room(self.home)  # gives up the reserve, if the last checkpoint needs it
        if not self._end_if_broken():
            try:
                self._record(replace(running, ready=False))
            except OSError:  # no room at all: a checkpoint would fail half way
                processes.kill(running.pid)
            processes.stop(running.pid)
        self._state_file.unlink()
        return True

    def _end_if_broken(self) -> bool:
        """A kill loses nothing: the next start replays the log. A clean stop would append the rest
        of a failed write to that log, and Neo4j could never read it again."""
        running = self.status()
        if not running or not self._is_broken(running):
            return False
        processes.kill(running.pid)
        return True

    def _is_broken(self, running: Running) -> bool:
        """Whether it writes to paths that its home no longer has, or has given up on its store."""
        folder = processes.working_folder(running.pid, self._home_argument)
        return not (folder and self._is_own(folder)) or self._has_panicked(running)

    def _is_own(self, folder: Path) -> bool:
        return folder.exists() and self.folder.exists() and folder.samefile(self.folder)

    def _has_panicked(self, running: Running) -> bool:
        connection = HTTPConnection("127.0.0.1", running.http_port, timeout=5)
        try:
            login = base64.b64encode(f"{USERNAME}:{self.password()}".encode()).decode()
            connection.request(
                "POST",
                "/db/neo4j/tx/commit",
                json.dumps({"statements": [{"statement": "RETURN 1"}]}),
                {"Authorization": f"Basic {login}", "Content-Type": "application/json"},
            )
            return b"TransactionStartFailed" in connection.getresponse().read()
        except (OSError, HTTPException):
            return False  # starting, stopping or frozen
        finally:
            connection.close()

    def _end_strays(self) -> None:
        neo4j_tools.end_abandoned_admin(self.folder)
        for pid, folder in processes.started_with(self._home_argument):
            if not self._is_own(folder):  # its home was renamed, and it would write into this one
                processes.kill(pid)

    def _launch(self, preferred_ports: tuple[int, int]) -> Running:
        if disk.is_exhausted(self.home):  # a store that is only nearly full can still be read
            raise disk.full(self.home)
        command = neo4j_tools.java_command()
        log.info("Starting Neo4j in %s", self.folder)
        self._end_strays()
        self._take_incoming()
        for name in ("conf", "web"):  # Browser is served only when web/ exists
            (self.folder / name).mkdir(parents=True, exist_ok=True)
        self.folder.chmod(0o700)
        if not self.password_file.exists():
            self._new_password()
        command += class_archive.making(command, self.folder)
        bolt_port, http_port = _free_ports(preferred_ports)
        megabytes = _memory_megabytes() // 2
        template = Template(Path(__file__).with_name("neo4j.conf").read_text(encoding="utf-8"))
        (self.folder / "conf" / "neo4j.conf").write_text(
            template.substitute(
                bolt_port=bolt_port,
                http_port=http_port,
                megabytes=megabytes,
                browser_style=browser_style(),
            ),
            encoding="utf-8",
        )
        with self.log_file.open("wb") as output:
            pid = processes.detach(
                [
                    *command,
                    f"-Xmx{megabytes}m",
                    "-XX:+ExitOnOutOfMemoryError",
                    *_COMPILER,
                    *_ROUNDING,
                    MAIN_CLASS,
                    self._home_argument,
                    f"--config-dir={self.folder / 'conf'}",
                    _MODE,
                ],
                self.folder,
                output,
            )
        try:
            return self._record(Running(pid, bolt_port, http_port))
        except BaseException:  # or nobody could find it again
            processes.kill(pid)
            raise

    def _new_password(self) -> None:
        # Users live in the system database, which Neo4j makes anew: a lost password loses no graph.
        for name in ("databases/system", "transactions/system", "dbms"):
            shutil.rmtree(self.folder / "data" / name, ignore_errors=True)
        password = secrets.token_hex(16)
        neo4j_tools.admin(self.folder, "dbms", "set-initial-password", password)
        save_text(self.password_file, password + "\n", private=True)

    def _came_up(self, running: Running) -> bool:
        deadline = time.monotonic() + _START_SECONDS
        while time.monotonic() < deadline:
            time.sleep(0.1)
            if self.status() is None:
                return False
            if processes.is_suspended(running.pid):
                raise StalledError(f"Neo4j is frozen while starting. {thawing(running.pid)}")
            said = self._console()
            if " Started." in said and "shutdown initiated" not in said:
                return True
            if disk.is_exhausted(self.home):  # it would never get to say that it has started
                processes.kill(running.pid)
        raise StoreError(
            f"Neo4j (process {running.pid}) is not ready after {_START_SECONDS} s. "
            f"See {self.log_file}, or run `kgstore db stop` and try again."
        )

    def _record(self, running: Running) -> Running:
        save_text(self._state_file, json.dumps(asdict(running)))
        return running

    def _console(self) -> str:
        return self.log_file.read_text(encoding="utf-8", errors="replace")

    def _failure(self) -> str:
        lines = self._console().splitlines()
        causes = [line for line in lines if line.startswith("Caused by") or " ERROR " in line]
        return (causes or lines or ["it wrote nothing"])[-1][:300]


def thawing(pid: int) -> str:
    return f"Resume it with `kill -CONT {pid}`, or end it with `kgstore db stop`."


def _memory_megabytes() -> int:
    setting = os.environ.get("KGSTORE_NEO4J_MEMORY") or "2048"
    if not setting.isdecimal() or int(setting) < 512:
        raise InputError(f"KGSTORE_NEO4J_MEMORY is {setting!r}. Give megabytes, 512 or more.")
    return int(setting)


def _free_ports(preferred: tuple[int, ...]) -> list[int]:
    with ExitStack() as held:
        ports = []
        for port in preferred:
            try:
                probe = socket.create_server(("127.0.0.1", port))
            except OSError:
                probe = socket.create_server(("127.0.0.1", 0))
            ports.append(held.enter_context(probe).getsockname()[1])
        return ports
