"""Stanford Open IE through the `stanford-openie` package."""

import atexit
import os
import socket
import sys
import tempfile
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from unittest.mock import patch

from kgstore.core.errors import SetupError, brief
from kgstore.core.progress import log
from kgstore.extraction.triples import Triple, to_extractions
from kgstore.runtime import corenlp, java
from kgstore.values.tuples import Extraction


class PackageExtractor:
    def __init__(self) -> None:
        try:
            from openie import StanfordOpenIE
        except ImportError as error:
            raise SetupError(
                "The stanford-openie package is not installed. Use --extractor stanford, which "
                "needs no package, or install kgstore's `stanford-openie` extra."
            ) from error
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        log.warning(
            "The stanford-openie package runs a server on port %d of all network interfaces, "
            "with no password. --extractor stanford opens no port.",
            port,
        )
        # The package takes the first subfolder of the folder it is given, and Java from the PATH.
        self._folder = tempfile.TemporaryDirectory()
        Path(self._folder.name, "corenlp").symlink_to(corenlp.server_jars())
        path = f"{java.ensure().parent}{os.pathsep}{os.environ.get('PATH', '')}"
        with patch.dict(os.environ, PATH=path), redirect_stdout(sys.stderr):
            self._package = StanfordOpenIE(
                install_dir_path=self._folder.name, endpoint=f"http://localhost:{port}"
            )
            self._package.client.start()
        atexit.register(self.close)

    def extract(
        self, sentences: Sequence[str], before: Sequence[str] = ()
    ) -> list[list[Extraction]]:
        try:
            answers = [self._package.annotate(sentence) for sentence in sentences]
        except Exception as error:  # the package's errors share no base class
            raise SetupError(
                f"The stanford-openie package failed: {brief(error)}\nRun the command again."
            ) from error
        return [to_extractions(Triple(**t, confidence=1.0) for t in triples) for triples in answers]

    def close(self) -> None:
        if not hasattr(self, "_package"):
            return
        self._package.client.stop()  # leaving the package's `with` block would not
        self._package.client.server.wait()
        with patch.dict(os.environ, CORENLP_HOME=""):  # its destructor unsets this
            del self._package
        self._folder.cleanup()
