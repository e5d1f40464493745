"""Stanford Open IE, as one long-lived child process over pipes."""

import queue
import secrets
import string
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress

from kgstore.core.errors import SetupError
from kgstore.core.progress import log
from kgstore.extraction.triples import Triple, to_extractions
from kgstore.runtime import corenlp, java
from kgstore.values.tuples import Extraction

_START_SECONDS = 300.0
_ATTEMPTS = 3


class _Engine:
    """One run of the Java program. Raises TimeoutError when it hangs, and OSError when it dies."""

    def __init__(self) -> None:
        command = [str(java.ensure()), "-Xmx3g", "-XX:+UseSerialGC", "-Dfile.encoding=UTF-8"]
        command += ["-Dstdout.encoding=UTF-8", "-cp", str(corenlp.jars() / "*")]
        log.info("Starting Stanford Open IE")
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (closed with the engine)
        self.process = subprocess.Popen(
            [*command, "edu.stanford.nlp.naturalli.OpenIE", "-format", "default"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            encoding="utf-8",
            errors="replace",
        )
        # Its answers are not delimited, so a sentence with a known triple follows each request.
        self._marker = "Z" + "".join(secrets.choice(string.ascii_lowercase) for _ in range(12))
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._warm = False
        threading.Thread(target=self._read, daemon=True).start()

    def triples(self, sentence: str, seconds: float) -> list[Triple]:
        assert self.process.stdin
        if not self._warm:
            self._warm = True
            try:
                self.triples("Models load.", _START_SECONDS)
            except TimeoutError:
                raise OSError("it did not start in time") from None
        self.process.stdin.write(f"{' '.join(sentence.split())}\nAlice visited {self._marker}.\n")
        self.process.stdin.flush()
        deadline = time.monotonic() + seconds
        found: list[Triple] = []
        while True:
            try:
                line = self._lines.get(timeout=max(0, deadline - time.monotonic()))
            except queue.Empty:
                raise TimeoutError from None
            if line is None:
                raise OSError(f"it ended with status {self.process.wait()}")
            if self._marker in line:
                return found
            if len(fields := line.rstrip("\n").split("\t")) == 4:
                found.append(Triple(fields[1], fields[2], fields[3], float(fields[0])))

    def stop(self) -> str:
        """Returns the last thing it complained of."""
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            assert self.process.stdin
            self.process.stdin.close()
        with self._errors:
            self._errors.seek(0)
            said = self._errors.read().decode(errors="replace").splitlines()
        return next((line for line in reversed(said) if "Error" in line or "Exception" in line), "")

    def _read(self) -> None:
        assert self.process.stdout
        with self.process.stdout as lines:
            for line in lines:
                self._lines.put(line)
        self._lines.put(None)


class StanfordExtractor:
    def __init__(self) -> None:
        self.seconds_per_sentence = 30.0
        self._engine: _Engine | None = None

    def extract(
        self, sentences: Sequence[str], before: Sequence[str] = ()
    ) -> list[list[Extraction] | None]:
        found = map(self._triples, sentences)
        return [None if triples is None else to_extractions(triples) for triples in found]

    def close(self) -> None:
        self._stop()

    def _stop(self) -> str:
        engine, self._engine = self._engine, None
        return engine.stop() if engine else ""

    def _triples(self, sentence: str) -> list[Triple] | None:
        for _ in range(_ATTEMPTS):
            self._engine = self._engine or _Engine()
            try:
                return self._engine.triples(sentence, self.seconds_per_sentence)
            except TimeoutError:
                self._stop()
                log.warning(
                    "Stanford Open IE passed its time limit, so this stays unread: %s", sentence
                )
                return None
            except OSError as error:
                cause = self._stop() or str(error)
                log.warning("Stanford Open IE stopped (%s). Restarting it.", cause[:200])
        raise SetupError(
            f"Stanford Open IE stopped {_ATTEMPTS} times on: {sentence[:100]}\n"
            "Check that 3 GB of memory is free and run the command again, or use --extractor parse."
        )
