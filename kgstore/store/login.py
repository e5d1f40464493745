"""Which Neo4j to use, and what to check when it fails."""

import re
from dataclasses import dataclass, field, replace

from neo4j.exceptions import AuthError, Neo4jError

from kgstore.core.errors import brief
from kgstore.runtime import processes
from kgstore.runtime.server import USERNAME, Server, thawing
from kgstore.store.connections import Connections


@dataclass(frozen=True)
class Login:
    uri: str
    username: str
    password: str = field(repr=False)
    database: str | None
    server: Server | None = None
    """Set when kgstore runs this Neo4j itself."""
    connections: Connections = field(default_factory=lambda: Connections().completed())
    """What it was made from, which names the search server too."""
    named_in_code: bool = False

    @classmethod
    def of(cls, connections: Connections) -> "Login":
        """The Neo4j that these or the environment name; or the managed one, started if need be."""
        given = connections.completed()
        if given.neo4j_uri:
            username, password = given.neo4j_username or USERNAME, given.neo4j_password or ""
            login = cls(given.neo4j_uri, username, password, given.neo4j_database)
        else:
            login = cls.managed(Server(given.home))
        return replace(login, connections=given, named_in_code=bool(connections.neo4j_uri))

    @classmethod
    def from_environment(cls) -> "Login":
        return cls.of(Connections())

    @classmethod
    def managed(cls, server: Server) -> "Login":
        return cls(server.start().bolt_url, USERNAME, server.password(), "neo4j", server)

    def cpu_seconds(self) -> float:
        """What the managed server has used. Nothing is known of another."""
        running = self.server and self.server.status()
        return processes.cpu_seconds(running.pid) if running else 0.0

    def frozen(self) -> str:
        running = self.server and self.server.status()
        fix = thawing(running.pid) if running else "Check that server."
        return (
            f"Neo4j at {self._shown_uri} does not answer: it is frozen or overloaded.\n"
            f"{fix} What was stored is kept."
        )

    def advice(self, error: Exception) -> str:
        """The driver's error, with its fix."""
        uri, server = self._shown_uri, self.server
        if isinstance(error, AuthError):
            fix = (
                f"Put its password in {server.password_file}; or delete that file, and run "
                f"`kgstore db stop` with KGSTORE_HOME={server.home}, to get a new one."
                if server
                else f"Check {self._setting('username')} and {self._setting('password')}."
            )
            return f"Neo4j at {uri} refused the user name or password. {fix}"
        if isinstance(error, Neo4jError):
            said = (error.message or "").partition("\n")[0][:300]
            fix = (
                f"See {server.folder / 'logs'}"
                if server
                else f"Check {self._setting('database')} and the server"
            )
            return (
                f"Neo4j at {uri} reports: {said}\n"
                f"{fix}, check the disk's free space, and run the command again."
            )
        fix = (
            "Run the command again, or open a new KGStore: that restarts it"
            if server
            else f"Check {self._setting('uri')}"
        )
        return f"Cannot reach Neo4j at {uri}: {brief(error)}\n{fix}. What was stored is kept."

    @property
    def _shown_uri(self) -> str:
        return re.sub(r"//.*@", "//", self.uri)

    def _setting(self, name: str) -> str:
        return f"Connections.neo4j_{name}" if self.named_in_code else f"NEO4J_{name.upper()}"
