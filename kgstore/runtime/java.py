"""Finding a Java that Neo4j supports, or installing one."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from kgstore.runtime import conda

SUPPORTED = (17, 21)
_PREFIX = "openjdk-21"


def find() -> Path | None:
    """The first supported Java in JAVA_HOME, on the PATH, or installed by kgstore."""
    java_home, own = os.environ.get("JAVA_HOME"), conda.installed(_PREFIX)
    candidates = [
        java_home and shutil.which("java", path=Path(java_home, "bin")),
        shutil.which("java"),
        own and _in_prefix(own),
    ]
    return next((Path(java) for java in candidates if java and _major(java) in SUPPORTED), None)


def ensure() -> Path:
    return find() or _in_prefix(
        conda.install(_PREFIX, "openjdk=21", otherwise="install Java 17 or 21 yourself")
    )


def _in_prefix(prefix: Path) -> Path:
    return prefix / ("Library/lib/jvm/bin/java.exe" if os.name == "nt" else "lib/jvm/bin/java")


def _major(java: str | Path) -> int | None:
    try:
        shown = subprocess.run([java, "-version"], capture_output=True, text=True, timeout=60)
    except (OSError, subprocess.TimeoutExpired):
        return None
    version = re.search(r'version "(\d+)', shown.stderr)
    return int(version[1]) if version else None
