"""Neo4j's jars, and its admin tool."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import IO

from kgstore.core.errors import DiskError, SetupError, StoreError
from kgstore.runtime import class_archive, java, maven, processes
from kgstore.runtime.saving import save_text

PINS = maven.PINS / "neo4j.txt"
_OPENS = [f"--add-opens=java.base/{p}=ALL-UNNAMED" for p in ("java.nio", "java.io", "sun.nio.ch")]
_ARGUMENT_FILE = "admin.args"


def java_command() -> list[str]:
    jars = maven.install(PINS)
    return [str(java.ensure()), *_OPENS, "-Dfile.encoding=UTF-8", "-cp", str(jars / "*")]


def admin(
    folder: Path, *arguments: str, stdin: IO[bytes] | None = None, stdout: IO[bytes] | None = None
) -> None:
    """Run neo4j-admin on a Neo4j's folder, whose lock the caller holds."""
    (folder / "conf").mkdir(parents=True, exist_ok=True)
    (folder / "conf" / "neo4j.conf").touch()
    # In a file, since any user can read a command line, and one of these holds the password.
    argument_file = folder / _ARGUMENT_FILE
    save_text(argument_file, "\n".join(["org.neo4j.cli.AdminTool", *arguments]), private=True)
    command = java_command()
    with (
        tempfile.TemporaryFile("w+", errors="replace") as errors,
        subprocess.Popen(
            [
                *command,
                *class_archive.using(command),
                "-Xlog:disable",
                "-XX:TieredStopAtLevel=1",
                f"@{argument_file}",
            ],
            env={**os.environ, "NEO4J_HOME": str(folder), "NEO4J_CONF": str(folder / "conf")},
            cwd=folder,
            stdin=stdin or subprocess.DEVNULL,
            stdout=subprocess.PIPE if stdout else subprocess.DEVNULL,
            stderr=errors,
        ) as process,
    ):
        try:
            if stdout and process.stdout:  # through this process: Java hides a failed write
                shutil.copyfileobj(process.stdout, stdout)
            process.wait()
        finally:
            process.kill()
            argument_file.unlink()
        errors.seek(0)
        said = errors.read()
    if process.returncode:
        raise _failure(" ".join(arguments[:2]), process.returncode, said, folder)


def end_abandoned_admin(folder: Path) -> None:
    """A killed command leaves its neo4j-admin at work. The caller holds the folder's lock."""
    for pid, _ in processes.started_with(f"@{folder / _ARGUMENT_FILE}"):
        processes.kill(pid)


def _failure(command: str, status: int, said: str, folder: Path) -> Exception:
    if status < 0:
        return SetupError(f"neo4j-admin {command} was killed. Run the command again.")
    if "No space left" in said:
        return DiskError(
            f"The disk that holds {folder.parent} is full. Free some disk space, and run the "
            "command again. What was stored is kept."
        )
    lines = said.splitlines()
    cause = ([line for line in lines if "fail" in line.lower()] or lines or ["no message"])[0]
    return StoreError(f"neo4j-admin {command} failed: {cause[:300]}")
