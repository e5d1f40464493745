"""Libraries are told how to behave before they are imported."""

import os
import re
import subprocess
import sys

import pytest

ORT, HUB = ("onnxruntime", "ORT_DISABLE_TELEMETRY"), ("huggingface_hub", "HF_HUB_DISABLE_TELEMETRY")
_SWITCH = re.compile("TELEMETRY|^KMP_|^OMP_|^OPENBLAS_")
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


def printed(code, *arguments, **variables):
    fresh = {name: value for name, value in os.environ.items() if not _SWITCH.search(name)}
    command = [sys.executable, "-c", code, *arguments]
    done = subprocess.run(command, env=fresh | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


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
    assert printed(_WATCHED, library, switch, code, KGSTORE_CACHE=str(tmp_path)) == "1"


@pytest.mark.parametrize(
    ("switch", "value"), [("KMP_BLOCKTIME", "1"), ("OPENBLAS_THREAD_TIMEOUT", "20")]
)
def test_threads_are_told_not_to_spin_before_numpy_starts_them(switch, value):
    assert printed(_WATCHED, "numpy", switch, "import kgstore, numpy") == value


def test_the_engines_keep_to_a_quota_that_is_below_the_hosts_cores():
    """loky reads a container's quota, and this variable as one."""
    code = """
import psutil
psutil.cpu_count = lambda logical=True: 64
from kgstore.models import hardware
hardware.pick_device("cpu")
import torch
print(hardware.cores(), torch.get_num_threads())
"""
    assert printed(code, LOKY_MAX_CPU_COUNT="1") == "1 1"
