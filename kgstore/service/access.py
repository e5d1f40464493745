"""Who gets in."""

import ipaddress
import os
import re
import secrets
import time
from pathlib import Path

from starlette.datastructures import Headers

from kgstore import InputError
from kgstore.runtime.saving import save_text

_LINK_SECONDS = 3600


class Access:
    def __init__(self, home: Path, host: str) -> None:
        self.token_file = None if os.environ.get("KGSTORE_TOKEN") else home / "token"
        self._token = _token(self.token_file)
        self.run_token = secrets.token_urlsafe(32)
        """For the page and the commands. What a browser keeps of it is useless after this run."""
        self.link_code: str | None = secrets.token_urlsafe(16)
        self._link_ends = time.monotonic() + _LINK_SECONDS
        self.local = is_loopback(host)

    def admits(self, headers: Headers) -> bool:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and _is_one_of(given, self._token, self.run_token)

    def log_in(self, code: str) -> str | None:
        if (
            self.link_code
            and time.monotonic() < self._link_ends
            and _is_one_of(code, self.link_code)
        ):
            self.link_code = None
            return self.run_token
        return self.run_token if _is_one_of(code, self._token) else None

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


def _is_one_of(given: str, *known: str) -> bool:
    sent = given.strip().encode(errors="replace")
    return any(secrets.compare_digest(sent, secret.encode()) for secret in known)
