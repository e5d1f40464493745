"""Checking the set-up, without downloading or starting anything."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from kgstore.core.errors import KgstoreError, SetupError, brief
from kgstore.core.keys import file_digest
from kgstore.models import source
from kgstore.runtime import corenlp, folders, hub, java, maven, neo4j_tools, server
from kgstore.store.database import FORMAT, Database, Login

_LEAST_FREE_BYTES = 10**9
_LATER = "not here yet; it is downloaded on first use"


class Finding(NamedTuple):
    check: str
    ok: bool
    detail: str


def findings() -> Iterator[Finding]:
    checks: dict[str, Callable[[], str]] = {
        "data folder": lambda: _folder(folders.home()),
        "cache folder": lambda: _folder(folders.cache()),
        "Java": lambda: str(java.find() or _LATER),
        "Neo4j's jars": lambda: _jars(neo4j_tools.PINS),
        "Neo4j": _neo4j,
        "PyTorch": _torch,
        "language model": lambda: _model(source.LANGUAGE_MODEL),
        "judge": lambda: _model(source.JUDGE),
        "large judge": lambda: _model(source.LARGE_JUDGE),
        "text encoder": lambda: _model(source.ENCODER),
        "span reader": lambda: _model(source.SPAN_READER),
        "spaCy's model": _spacy,
        "Stanford Open IE": lambda: str(corenlp.users_own() or _jars(corenlp.PINS)),
        "Elasticsearch": _elasticsearch,
    }
    for name, check in checks.items():
        try:
            yield Finding(name, True, check())
        except KgstoreError as error:
            yield Finding(name, False, " ".join(str(error).splitlines()))
        except (OSError, ImportError) as error:
            yield Finding(name, False, brief(error))


def _folder(path: Path) -> str:
    free = shutil.disk_usage(path).free
    if not os.access(path, os.W_OK) or free < _LEAST_FREE_BYTES:
        raise SetupError(
            f"{path} is read-only or nearly full. Free some space, or move it with KGSTORE_HOME "
            "or KGSTORE_CACHE."
        )
    return f"{path}, {free / 1e9:.0f} GB free"


def _jars(pins_file: Path) -> str:
    folder, pins = maven.folder_for(pins_file), maven.read_pins(pins_file)
    if not all(pin.is_in(folder) for pin in pins):
        return _LATER
    for pin in pins:
        if file_digest(folder / pin.filename) != pin.sha256:
            raise SetupError(f"{folder / pin.filename} is damaged. Delete it, to get it again.")
    return f"{len(pins)} files match their hashes"


def _neo4j() -> str:
    if not os.environ.get("NEO4J_URI") and server.Server().status() is None:
        return "not running; any command starts it"
    with closing(Database(Login.from_environment(), upgrade=False)) as database:
        format = next((store["format"] for store in database.read("schema/format")), FORMAT)
    by = "the next command" if database.login.server else "`kgstore db upgrade`"
    pending = f"; {by} upgrades it to {FORMAT}" if format < FORMAT else ""
    return f"answers at {database.login.uri}, format {format}{pending}"


def _torch() -> str:
    import torch

    from kgstore.models.hardware import pick_hardware

    hardware = pick_hardware()
    int8 = hardware.quantizes({"model_type": "llama"})
    precision = "int8 and " * int8 + str(hardware.dtype).removeprefix("torch.")
    return f"{torch.__version__} on {hardware.device}, in {precision}"


def _model(model: source.ModelSource) -> str:
    here = hub.is_downloaded(model.base, model.revision)
    return model.name if here else f"{model.name} is {_LATER}"


def _spacy() -> str:
    from kgstore.extraction import syntax

    if not syntax.is_at_hand():
        return _LATER
    with syntax.parser() as nlp:
        return f"{nlp.meta['name']} loads"


def _elasticsearch() -> str:
    if not os.environ.get("ELASTICSEARCH_URL"):
        return "not used; ELASTICSEARCH_URL is not set"
    from kgstore.corpus.elastic import health

    return f"answers, and its status is {health()}"
