"""The entry by which an assistant starts `kgstore mcp`. Clients pass on next to no environment."""

import json
import os
import re
import shutil
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from kgstore import InputError, SetupError
from kgstore.core.keys import content_key
from kgstore.core.progress import log
from kgstore.runtime import folders, java
from kgstore.runtime.saving import save_text

_NEEDED = re.compile(
    r"(?:KGSTORE(?!_TOKEN$|_TEST_)|NEO4J|ELASTICSEARCH|OPENIE|CORENLP|HF|XDG(?=_CACHE))_\w+"
    r"|(?i:(?:https?|all|no)_proxy)|SSL_CERT_(?:FILE|DIR)|REQUESTS_CA_BUNDLE"
    r"|HOME|PYTHONPATH|LD_LIBRARY_PATH|OMP_NUM_THREADS|CUDA_VISIBLE_DEVICES"
)
_NAMES_A_PATH = ("HOME", "CACHE", "PATH", "MODEL", "CERTS", "FILE", "DIR", "BUNDLE")
_SECRET = re.compile(r"\w*(?:PASSWORD|KEY|TOKEN)=|\w+=(?:\w+://)?[^/@]*@")


def entry(arguments: Sequence[str], *, llm: bool) -> dict[str, Any]:
    """Passwords and keys go to a private file, since such entries get shared."""
    environment = _environment(llm=llm)
    secrets = {n: value for n, value in environment.items() if _SECRET.match(f"{n}={value}")}
    public = {n: value for n, value in environment.items() if n not in secrets}
    arguments = ["mcp", *arguments]
    if secrets:
        file = folders.home() / f"mcp-{content_key(arguments, public)[:8]}.json"
        save_text(file, json.dumps(secrets), private=True)
        log.warning("Saved %s in %s, which only you can read.", ", ".join(secrets), file)
        arguments += ["--secrets", str(file)]
    return {"mcpServers": {"kgstore": {"command": _program(), "args": arguments, "env": public}}}


def load_secrets(file: Path) -> None:
    try:
        os.environ.update(json.loads(file.read_text(encoding="utf-8")))
    except (OSError, ValueError, TypeError) as error:
        raise InputError(
            f"Cannot read {file}. Run `kgstore mcp --print-config` again, which writes it."
        ) from error


def absolute(name: str) -> str:
    """If it is a path: the client starts the server in a folder of its own choice."""
    return str(Path(name).absolute()) if os.path.lexists(name) else name


def _environment(*, llm: bool) -> dict[str, str]:
    found = {
        name: absolute(value) if name.endswith(_NAMES_A_PATH) else value
        for name, value in sorted(os.environ.items())
        if value and (_NEEDED.fullmatch(name) or (llm and name.startswith("OPENAI_")))
    }
    found |= {"KGSTORE_HOME": str(folders.home()), "KGSTORE_CACHE": str(folders.cache())}
    if program := java.find():  # it may be on the shell's PATH alone
        found["JAVA_HOME"] = str(program.resolve().parent.parent)
    return found


def _program() -> str:
    beside = shutil.which("kgstore", path=sysconfig.get_path("scripts"))
    running = shutil.which(sys.argv[0]) if Path(sys.argv[0]).stem == "kgstore" else None
    if not (program := running or beside):
        raise SetupError("The program `kgstore` was not found. Install kgstore with pip.")
    return absolute(program)
