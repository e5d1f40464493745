"""Which knowledge model the options name. Nothing here loads one."""

from dataclasses import replace
from pathlib import Path

from kgstore.keys import content_key, file_digest
from kgstore.lm.source import LANGUAGE_MODEL, ModelSource, named

SHIPPED_ADAPTER = Path(__file__).parent / "weights"


def resolve(model: str | None) -> ModelSource:
    if model is not None:
        return named(model)
    adapter = file_digest(SHIPPED_ADAPTER / "adapter_model.safetensors")
    digest = content_key(LANGUAGE_MODEL.digest, adapter)
    return replace(LANGUAGE_MODEL, name="default", digest=digest, adapter=SHIPPED_ADAPTER)
