"""Make .venv. On Linux with no GPU it starts with conda-forge's CPU build of PyTorch, since pip's
would bring 4 GB of CUDA."""

import asyncio
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
BASE = VENV / "conda"
"""Python and PyTorch, on which .venv builds."""


def requirement(name: str) -> str:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return next(each for each in project["dependencies"] if each.startswith(f"{name}>"))


async def install_torch(scratch: Path) -> None:
    pip = [scratch / "bin/python", "-m", "pip", "install", "--quiet"]
    subprocess.run([sys.executable, "-m", "venv", scratch], check=True)
    subprocess.run([*pip, "--target", scratch / "site", requirement("py-rattler")], check=True)
    sys.path.insert(0, str(scratch / "site"))
    import rattler

    specs = [
        f"python 3.{sys.version_info.minor}.*",
        f"pytorch {requirement('torch').removeprefix('torch')} cpu_generic*",
        "pip",
    ]
    gateway, machine = rattler.Gateway(cache_dir=scratch / "index"), rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], specs, gateway, virtual_packages=machine)
    await rattler.install(records, BASE, scratch / "packages")


def main() -> None:
    if sys.platform != "linux" or shutil.which("nvidia-smi"):
        subprocess.run([sys.executable, "-m", "venv", VENV], check=True)
        return
    shutil.rmtree(BASE, ignore_errors=True)
    VENV.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=VENV) as scratch:
        try:
            asyncio.run(install_torch(Path(scratch)))
        except Exception as error:  # rattler's errors share no base class
            sys.exit(
                f"Could not install PyTorch from conda-forge: {error}\nCheck the network. To take "
                "pip's larger build instead, run `python3 -m venv --clear .venv` and make again."
            )
    subprocess.run([BASE / "bin/python", "-m", "venv", "--system-site-packages", VENV], check=True)


if __name__ == "__main__":
    main()
