"""Who gets in."""

import ipaddress
import os
import re
import secrets
import time
from pathlib import Path

from starlette.datastructures import Headers

from kgstore import InputError, Token, Tokens
from kgstore.core.progress import Notes
from kgstore.runtime.saving import save_text
from kgstore.runtime.tokens import digest

OWNER = Token(None, allow_query=True)
_LINK_SECONDS = 3600
_LOGINS = 100
"""That one token keeps at a time."""


class Access:
    def __init__(self, home: Path, host: str) -> None:
        self.token_file = None if os.environ.get("KGSTORE_TOKEN") else home / "token"
        self._owner = digest(_token(self.token_file))
        self._tokens = Tokens(home)
        self.run_token = secrets.token_urlsafe(32)
        """For the commands. It is useless after this run."""
        self._logins: dict[str, str] = {}
        """By the digest of what a browser keeps, that of the token which it stands for."""
        self.link_code: str | None = secrets.token_urlsafe(16)
        self._link_ends = time.monotonic() + _LINK_SECONDS
        self._note = Notes()
        self.local = is_loopback(host)

    def caller(self, headers: Headers) -> Token | None:
        """Digests are compared, so the time that it takes says nothing of a token."""
        given = _bearer(headers)
        if given == digest(self.run_token):
            return OWNER
        return self._holder(self._logins.get(given, given))

    def log_in(self, code: str) -> tuple[str, Token] | None:
        """A token for a browser. It ends with this run, a logout, or the token that it is for."""
        given = digest(code)
        if self.link_code and given == digest(self.link_code):
            self.link_code = None
            given = self._owner if time.monotonic() < self._link_ends else given
        if not (holder := self._holder(given)):
            return None
        for old in [key for key, token in self._logins.items() if token == given][:-_LOGINS]:
            del self._logins[old]
        self._logins[digest(secret := secrets.token_urlsafe(32))] = given
        return secret, holder

    def log_out(self, headers: Headers) -> None:
        self._logins.pop(_bearer(headers), None)

    def keeps_corpora_apart(self) -> bool:
        """Whether any token is limited to some."""
        try:
            return any(token.corpora for token in self._tokens.list())
        except (InputError, OSError):
            return True

    def _holder(self, given: str) -> Token | None:
        if given == self._owner:
            return OWNER
        try:
            return self._tokens.by_digest().get(given)
        except (InputError, OSError) as error:
            self._note(f"No named token gets in. {error}")
            return None

    def objection(self, headers: Headers) -> str | None:
        """To a request that another site may have made a browser send."""
        host = headers.get("host", "")
        if self.local and not is_loopback(re.sub(r":\d+$", "", host).strip("[]")):
            return "This service is local: call it as 127.0.0.1 or localhost."  # DNS rebinding
        origin, site = headers.get("origin"), headers.get("sec-fetch-site")
        if origin and (site != "same-origin" if site else origin.partition("://")[2] != host):
            return "Other sites may not call this service."
        return None


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _token(file: Path | None) -> str:
    if file is None:
        token = os.environ["KGSTORE_TOKEN"].strip()
    else:
        if not file.exists():
            save_text(file, secrets.token_urlsafe(32) + "\n", private=True)
        file.chmod(0o600)
        token = file.read_text(encoding="utf-8", errors="replace").strip()
    if not re.fullmatch(r"[ -~]+", token):
        raise InputError(f"{file or 'KGSTORE_TOKEN'} must be a line of ASCII. Change or remove it.")
    return token


def _bearer(headers: Headers) -> str:
    """Its digest."""
    scheme, _, given = headers.get("authorization", "").partition(" ")
    return digest(given if scheme.lower() == "bearer" else "")
