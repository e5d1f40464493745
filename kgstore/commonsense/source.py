"""Which knowledge model the options name. Nothing here loads one."""

from dataclasses import dataclass
from pathlib import Path

from kgstore.keys import content_key, file_digest
from kgstore.runtime import hub

DEFAULT_BASE = "HuggingFaceTB/SmolLM2-360M"
DEFAULT_REVISION = "f8027fd0eaeea54caa13c31d31b9fdc459c38b49"
SHIPPED_ADAPTER = Path(__file__).parent / "weights"


@dataclass(frozen=True)
class ModelSource:
    name: str
    digest: str
    base: str
    revision: str | None
    adapter: Path | None


def resolve(model: str | None) -> ModelSource:
    if model is None:  # its hash needs no download, so stored answers need no model
        adapter = file_digest(SHIPPED_ADAPTER / "adapter_model.safetensors")
        digest = content_key(DEFAULT_REVISION, adapter)
        return ModelSource("default", digest, DEFAULT_BASE, DEFAULT_REVISION, SHIPPED_ADAPTER)
    files = hub.fetch(model)
    name = model if files.revision else files.folder.name
    if base := hub.adapter_base(files.folder):
        digest = content_key(hub.fetch(*base).digest, files.digest)
        return ModelSource(name, digest, *base, files.folder)
    return ModelSource(name, files.digest, str(files.folder), None, None)
