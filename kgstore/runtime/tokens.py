"""Named tokens for the service. Only their hashes are kept, in a file that no backup holds, so
that a restore cannot bring back one that was revoked."""

import hashlib
import json
import os
import secrets
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import UTC, datetime

from kgstore.core import limits
from kgstore.core.errors import InputError, MissingError
from kgstore.runtime import folders
from kgstore.runtime.saving import save_text
from kgstore.values.history import checked_person


@dataclass(frozen=True)
class Token:
    """Who holds one, and what they may do."""

    name: str | None
    """None for the owner."""
    corpora: tuple[str, ...] | None = None
    """None for all, with those that are added later."""
    read_only: bool = False
    allow_query: bool = False
    """Whether it may run Cypher, which reads every corpus and everyone's questions."""
    created: str | None = None


class Tokens:
    """Those of one home. A service that runs there sees each change at once."""

    def __init__(self, home: str | os.PathLike[str] | None = None) -> None:
        self._file = folders.home(home) / "tokens.json"

    def create(
        self,
        name: str,
        *,
        corpora: Iterable[str] | None = None,
        read_only: bool = False,
        allow_query: bool = False,
    ) -> str:
        """Returns the token, which cannot be shown again."""
        named = None if corpora is None else _checked_corpora(corpora)
        if named and allow_query:
            raise InputError("Neo4j cannot keep a query to some corpora. Allow all, or no queries.")
        now = datetime.now(UTC).isoformat(timespec="seconds")
        token = Token(checked_person(name), named, read_only, allow_query, now)
        secret = f"kgs_{secrets.token_urlsafe(32)}"
        with folders.exclusive(self._file):
            known = self.by_digest()
            if any(str(other.name).casefold() == name.casefold() for other in known.values()):
                raise InputError(f"There is a token for {name}. Revoke it, or give another name.")
            self._save(known | {digest(secret): token})
        return secret

    def list(self) -> list[Token]:
        """The oldest first."""
        return [*self.by_digest().values()]

    def revoke(self, name: str) -> None:
        """Its history and its marks stay, for the next token of this name."""
        with folders.exclusive(self._file):
            known = self.by_digest()
            kept = {key: token for key, token in known.items() if token.name != name}
            if kept == known:
                raise MissingError(f"No token is called {name!r}. See `kgstore token list`.")
            self._save(kept)

    def by_digest(self) -> dict[str, Token]:
        try:
            stored = json.loads(self._file.read_text(encoding="utf-8"))
            return {
                key: Token(
                    **fields
                    | {
                        "name": checked_person(fields["name"]),
                        "corpora": None if named is None else _checked_corpora(named),
                    }
                )
                for key, fields in stored.items()
                for named in [fields["corpora"]]
            }
        except FileNotFoundError:
            return {}
        except (ValueError, TypeError, KeyError, AttributeError, InputError) as error:
            raise InputError(
                f"{self._file} is damaged. Delete it, and create the tokens again."
            ) from error

    def _save(self, tokens: dict[str, Token]) -> None:
        records = {key: asdict(token) for key, token in tokens.items()}
        save_text(self._file, json.dumps(records, indent=1) + "\n", private=True)


def digest(secret: str) -> str:
    """A token is 256 random bits, so it needs neither a salt nor a slow hash."""
    return hashlib.sha256(secret.strip().encode(errors="replace")).hexdigest()


def _checked_corpora(given: Iterable[str]) -> tuple[str, ...]:
    names = tuple(dict.fromkeys([given] if isinstance(given, str) else given))
    for name in names:
        limits.check_text("corpus name", name, limits.ID_CHARACTERS)
    if not names or not all(map(str.strip, names)):
        raise InputError("Name each corpus that the token is for; or, for all, leave them out.")
    return names
