"""Finding a model's files, and a hash of them, without loading it."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from kgstore.core.errors import SetupError, brief
from kgstore.core.keys import content_key, file_digest
from kgstore.core.progress import log, shows_progress
from kgstore.runtime import folders
from kgstore.runtime.saving import save_text

_SMALL_FILES = ("*.json", "*.txt", "*.model")
_WEIGHTS = ("*.safetensors", "*_model*.bin")  # in order of preference


@dataclass(frozen=True)
class ModelFiles:
    folder: Path
    digest: str
    revision: str | None
    """The commit, for a model from the hub."""


def fetch(name: str, revision: str | None = None) -> ModelFiles:
    """A folder, or a hub model. That is downloaded once, and then needs no network."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        return ModelFiles(folder.resolve(), _folder_digest(folder.resolve()), None)
    record = folders.cache() / "models" / f"{content_key(name, revision)}.txt"
    if not (snapshot := _recorded(record)):
        with folders.exclusive(record):
            if not (snapshot := _recorded(record)):  # whoever held the lock may have fetched it
                snapshot = _download(name, revision, record.parent)
                is_own = snapshot.is_relative_to(record.parent)
                place = snapshot.relative_to(record.parent) if is_own else snapshot
                save_text(record, place.as_posix())
    return ModelFiles(snapshot, snapshot.name, snapshot.name)


def is_downloaded(name: str, revision: str | None) -> bool:
    return bool(_recorded(folders.cache() / "models" / f"{content_key(name, revision)}.txt"))


def _recorded(record: Path) -> Path | None:
    if not record.exists():
        return None
    snapshot = record.parent / record.read_text(encoding="utf-8")
    return snapshot if snapshot.is_dir() else None


def _download(name: str, revision: str | None, cache: Path) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if not shows_progress():
        disable_progress_bars()
    log.info("Downloading %s", name)

    def snapshot_in(own: Path | None) -> Path | None:
        for weights in _WEIGHTS:
            snapshot = snapshot_download(
                name,
                revision=revision,
                cache_dir=own,
                local_files_only=not own,
                allow_patterns=[*_SMALL_FILES, weights],
                ignore_patterns=["*/*"],
            )
            if any(Path(snapshot).glob(weights)):
                return Path(snapshot)
        return None

    try:
        found = snapshot_in(cache)
    except Exception as error:  # the hub's client passes on its HTTP library's errors
        with suppress(OSError, ValueError):
            if found := snapshot_in(None):
                log.info("Using its copy in the Hugging Face cache")
                return found
        raise SetupError(
            f"{name} is not a folder, and could not be downloaded: {brief(error)}\n"
            "Check the name, the network and the disk, and try again."
        ) from error
    if not found:
        raise SetupError(f"No PyTorch weights came for {name}. Check the name and the network.")
    return found


def _folder_digest(folder: Path) -> str:
    """Hashing gigabytes takes seconds, so the hash is kept until a file's size or time changes."""
    files = sorted({path for kind in (*_SMALL_FILES, *_WEIGHTS) for path in folder.glob(kind)})
    if not any(folder.glob("*config.json")):
        raise SetupError(f"{folder} holds no model: it has no config.json or adapter_config.json.")
    stamps = [(str(path), path.stat().st_size, path.stat().st_ctime_ns) for path in files]
    record = folders.cache() / "digests" / content_key(stamps)
    if not record.exists():
        record.parent.mkdir(exist_ok=True)
        save_text(record, content_key([(p.name, file_digest(p)) for p in files]))
    return record.read_text(encoding="utf-8")


def adapter_base(folder: Path) -> tuple[str, str | None] | None:
    """The name and revision of the model that the adapter in `folder` adapts, if it holds one."""
    path = folder / "adapter_config.json"
    if not path.exists():
        return None
    try:
        config = json.loads(path.read_text(encoding="utf-8"))
        return str(config["base_model_name_or_path"]), config.get("revision")
    except (ValueError, KeyError) as error:
        raise SetupError(f"{path} does not name a base model: {brief(error)}") from error
