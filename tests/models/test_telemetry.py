"""Libraries that report to their makers are told not to before they are imported."""

import os
import subprocess
import sys

import pytest

ORT, HUB = ("onnxruntime", "ORT_DISABLE_TELEMETRY"), ("huggingface_hub", "HF_HUB_DISABLE_TELEMETRY")
# It stops at the import, so that nothing is sent even when the test fails.
_WATCHED = """
import os, sys
library, switch, code = sys.argv[1:]
def watch(event, arguments):
    if event == "import" and arguments[0].partition(".")[0] == library:
        print(os.environ.get(switch), flush=True)
        os._exit(0)
sys.addaudithook(watch)
exec(code)
"""


@pytest.mark.parametrize(
    ("library", "switch", "code"),
    [
        (*ORT, "import kgstore.models.engines.in_onnx"),
        # rapidocr may import ONNX Runtime at any time.
        ("rapidocr", ORT[1], "from kgstore.documents.pdf import ocr; ocr.engine()"),
        (*HUB, "from kgstore.models import source; source.named('no/such-model')"),
    ],
    ids=["engine", "ocr", "download"],
)
def test_telemetry_is_off_in_any_process_before_the_import(library, switch, code, tmp_path):
    """A new process that inherits no switch, as a worker on another Ray node is."""
    fresh = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    command = [sys.executable, "-c", _WATCHED, library, switch, code]
    done = subprocess.run(
        command, env=fresh | {"KGSTORE_CACHE": str(tmp_path)}, capture_output=True, text=True
    )
    assert done.stdout == "1\n", done.stderr
