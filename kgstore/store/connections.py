"""Where the store and the search server are."""

import os
from dataclasses import dataclass, field, fields, replace
from os import PathLike


@dataclass(frozen=True, kw_only=True)
class Connections:
    """Each field is named after the environment variable that is its default.

    Naming a `home`, a `neo4j_uri` or an `elasticsearch_url` sets that server's other variables
    aside, so that one server's password is never sent to another.
    """

    home: str | PathLike[str] | None = None
    """The folder of the Neo4j that kgstore runs itself: KGSTORE_HOME."""
    neo4j_uri: str | None = None
    neo4j_username: str | None = None
    neo4j_password: str | None = field(default=None, repr=False)
    neo4j_database: str | None = None
    elasticsearch_url: str | None = None
    """An empty text keeps corpora in Neo4j, whatever the environment says."""
    elasticsearch_api_key: str | None = field(default=None, repr=False)
    elasticsearch_username: str | None = None
    elasticsearch_password: str | None = field(default=None, repr=False)
    elasticsearch_ca_certs: str | None = None

    def completed(self) -> "Connections":
        """With what is left out taken from the environment."""
        named = {
            "neo4j": self.neo4j_uri is not None or self.home is not None,
            "elasticsearch": self.elasticsearch_url is not None,
        }
        unset = [
            name
            for name in (f.name for f in fields(self))
            if getattr(self, name) is None and not named.get(name.partition("_")[0], True)
        ]
        return replace(self, **{name: os.environ.get(name.upper()) or None for name in unset})
