"""Java's archive of Neo4j's classes. It halves the work of a start, and nothing depends on it."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from kgstore.core.keys import content_key
from kgstore.runtime import folders

_LIST = "classes.txt"
_LONGEST_LINE = 4000  # Java 17 writes longer ones than it can read


def using(java: Sequence[str]) -> list[str]:
    """The options for this command of Java's, once there is an archive."""
    archive = _archive(java)
    return [f"-XX:SharedArchiveFile={archive}"] if archive.exists() else []


def making(java: Sequence[str], folder: Path) -> list[str]:
    """The options for a server. A first run lists its classes in `folder`, and the next start
    archives those."""
    archive, listed = _archive(java), folder / _LIST
    tried, partial = archive.with_suffix(".tried"), archive.with_suffix(".partial")
    if listed.exists():
        with folders.exclusive(archive):
            if not tried.exists():
                *lines, _ = listed.read_bytes().split(b"\n")  # a kill may have cut the last
                listed.write_bytes(b"".join(n + b"\n" for n in lines if len(n) < _LONGEST_LINE))
                dump = "-Xshare:dump", f"-XX:SharedClassListFile={listed}"
                command = [*java, *dump, f"-XX:SharedArchiveFile={partial}"]
                if not subprocess.run(command, capture_output=True).returncode:
                    partial.replace(archive)
                partial.unlink(missing_ok=True)
                tried.touch()
        listed.unlink()
    return using(java) if tried.exists() else [f"-XX:DumpLoadedClassList={listed}"]


def _archive(java: Sequence[str]) -> Path:
    """It suits only one Java, and one set of jars."""
    return (
        folders.cache() / "classes" / f"{content_key(java, Path(java[0]).stat().st_mtime_ns)}.jsa"
    )
