"""Which model a name stands for, and a hash of its weights. Nothing here loads one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from safetensors import SafetensorError

from kgstore.core.errors import SetupError, brief, is_full_disk
from kgstore.core.keys import content_key, file_digest
from kgstore.core.progress import log
from kgstore.models.hardware import pick_hardware
from kgstore.models.pool import Loadable
from kgstore.runtime import hub
from kgstore.values.options import AskingOptions, HardwareOptions

NONE = "none"
ADAPTER_FILE = "adapter_model.safetensors"
Model = TypeVar("Model")


@dataclass(frozen=True)
class ModelSource:
    name: str
    digest: str
    base: str
    revision: str | None
    adapter: Path | None = None

    def folder(self) -> Path:
        """Of the base model, which is downloaded if need be."""
        return hub.fetch(self.base, self.revision).folder

    def adapted(self, adapter: Path) -> "ModelSource":
        """With one of the adapters that kgstore ships."""
        digest = content_key(self.digest, file_digest(adapter / ADAPTER_FILE))
        return replace(self, name="default", digest=digest, adapter=adapter)

    def loadable(
        self, role: str, loader: Callable[..., Model], options: HardwareOptions
    ) -> Loadable[Model]:
        """For the pool. Roles that use the same weights in the same way share one copy."""
        hardware = pick_hardware(options.device, options.precision)
        return Loadable(
            (self.digest, loader, hardware),
            lambda: self.load(role, loader, options),
            lambda: hardware.footprint(self.folder()),
        )

    def load(self, role: str, loader: Callable[..., Model], options: HardwareOptions) -> Model:
        folder = self.folder()
        log.info("Loading %s (%s)", role, self.name)
        return loader(folder, self.adapter, device=options.device, precision=options.precision)


def _pinned(name: str, revision: str) -> ModelSource:
    """Its hash needs no download, so stored answers need no model."""
    return ModelSource(name, revision, name, revision)


LANGUAGE_MODEL = _pinned("HuggingFaceTB/SmolLM2-360M", "f8027fd0eaeea54caa13c31d31b9fdc459c38b49")
LARGE_LANGUAGE_MODEL = _pinned(
    "HuggingFaceTB/SmolLM2-1.7B", "effd688a12921b4cc83e3312b6feb579f70f9c71"
)
JUDGE = _pinned("cross-encoder/nli-deberta-v3-base", "6c749ce3425cd33b46d187e45b92bbf96ee12ec7")
LARGE_JUDGE = _pinned(
    "cross-encoder/nli-deberta-v3-large", "bab4bc7178836f731dcfd18c06ca9def0a137712"
)
ENCODER = _pinned(
    "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
)
RERANKER = _pinned(
    "cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a"
)
SPAN_READER = _pinned("deepset/tinyroberta-squad2", "12b287c9df677e28b07f0a023850dba68c997dbf")


def named(model: str) -> ModelSource:
    """A folder or a hub name, of a whole model or of an adapter."""
    files = hub.fetch(model)
    name = model if files.revision else files.folder.name
    if base := hub.adapter_base(files.folder):
        digest = content_key(hub.fetch(*base).digest, files.digest)
        return ModelSource(name, digest, *base, files.folder)
    return ModelSource(name, files.digest, str(files.folder), None)


def optional(model: str | None, default: ModelSource) -> ModelSource | None:
    if model is None:
        return default
    return None if model.lower() == NONE else named(model)


def encoder(name: str | None) -> ModelSource:
    return ENCODER if name in (None, ENCODER.name) else named(name or "")


def span_reader(options: AskingOptions) -> ModelSource:
    return named(options.span_reader) if options.span_reader else SPAN_READER


@contextmanager
def loading(folder: Path, wanted: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        if is_full_disk(error):
            raise
        raise SetupError(
            f"Could not load the model in {folder}: {brief(error)}\n"
            f"Give {wanted}; if this one is damaged, delete it."
        ) from error
