"""Fetching pinned files from Maven Central."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from kgstore.core.errors import SetupError, brief
from kgstore.core.keys import content_key, file_digest
from kgstore.core.progress import bar
from kgstore.runtime import folders

PINS = Path(__file__).parent / "pins"


@dataclass(frozen=True)
class Pin:
    coordinates: str
    size: int
    sha256: str

    @property
    def filename(self) -> str:
        _, artifact, version, packaging, *classifier = self.coordinates.split(":")
        return "-".join([artifact, version, *classifier]) + "." + packaging

    @property
    def place(self) -> str:
        """Within a repository."""
        group, artifact, version, *_ = self.coordinates.split(":")
        return "/".join([*group.split("."), artifact, version, self.filename])

    def is_in(self, folder: Path) -> bool:
        path = folder / self.filename
        return path.is_file() and path.stat().st_size == self.size


def read_pins(pins_file: Path) -> list[Pin]:
    lines = pins_file.read_text(encoding="utf-8").splitlines()
    rows = [line.split() for line in lines if not line.startswith("#")]
    return [Pin(coordinates, int(size), sha256) for coordinates, size, sha256 in rows]


def folder_for(pins_file: Path) -> Path:
    """Named after the pins, so that two versions of a jar never share a class path."""
    digests = [pin.sha256 for pin in read_pins(pins_file)]
    return folders.cache() / "jars" / f"{pins_file.stem}-{content_key(digests)[:8]}"


def install(pins_file: Path) -> Path:
    """The folder that holds every pinned file, downloading those it lacks."""
    folder = folder_for(pins_file)
    with folders.exclusive(folder):
        if missing := [pin for pin in read_pins(pins_file) if not pin.is_in(folder)]:
            folder.mkdir(exist_ok=True)
            _download(missing, folder, pins_file.stem)
    return folder


def _download(pins: list[Pin], folder: Path, name: str) -> None:
    """On a few connections that stay open: a new one for each jar takes many times as long."""
    import requests
    from jgo.constants import MAVEN_CENTRAL_URL
    from requests.adapters import HTTPAdapter
    from urllib3.util import Retry

    staging = folder.with_name(folder.name + ".partial")
    staging.mkdir(exist_ok=True)
    repository = os.environ.get("KGSTORE_MAVEN_MIRROR", "").rstrip("/") or MAVEN_CENTRAL_URL
    progress = bar(f"Downloading {name}", sum(pin.size for pin in pins), "B")
    session, retry = requests.Session(), Retry(3, backoff_factor=0.5, status_forcelist=(429, 503))
    session.mount(repository, HTTPAdapter(max_retries=retry))

    def fetch(pin: Pin) -> None:
        path = staging / pin.filename
        try:
            with session.get(f"{repository}/{pin.place}", stream=True, timeout=60) as reply:
                reply.raise_for_status()
                with path.open("wb") as file:
                    for part in reply.iter_content(1 << 18):
                        progress.update(file.write(part))
        except (OSError, ValueError) as error:
            raise SetupError(
                f"Could not download {pin.filename}: {brief(error)}\n"
                "Check the network and the disk, or set KGSTORE_MAVEN_MIRROR, and try again."
            ) from error
        if file_digest(path) != pin.sha256:
            raise SetupError(
                f"The download of {pin.filename} does not match its pinned SHA-256, and was "
                "discarded. Try again, or set KGSTORE_MAVEN_MIRROR to another mirror."
            )
        path.replace(folder / pin.filename)

    pool = ThreadPoolExecutor(8)
    try:
        list(pool.map(fetch, pins))
    finally:
        pool.shutdown(cancel_futures=True)
        session.close()
        progress.close()
        shutil.rmtree(staging, ignore_errors=True)
