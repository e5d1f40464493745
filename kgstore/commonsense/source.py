"""Which knowledge model the options name. Only borrowing it imports PyTorch."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from kgstore.models.hardware import configuration
from kgstore.models.pool import POOL
from kgstore.models.source import LANGUAGE_MODEL, LARGE_LANGUAGE_MODEL, ModelSource, named
from kgstore.values.options import DEFAULT, LARGE, BuildOptions

if TYPE_CHECKING:
    from kgstore.commonsense.model import KnowledgeModel

SHIPPED_ADAPTER = Path(__file__).parent / "weights"


def resolve(model: str | None, preset: str = DEFAULT) -> ModelSource:
    if model is not None:
        return named(model)
    if preset == LARGE:
        return replace(LARGE_LANGUAGE_MODEL.adapted(SHIPPED_ADAPTER / LARGE), name=LARGE)
    return LANGUAGE_MODEL.adapted(SHIPPED_ADAPTER)


def is_encoder_decoder(source: ModelSource) -> bool:
    """By its configuration. The shipped models are not, and need not be downloaded to tell."""
    if source.base in (LANGUAGE_MODEL.base, LARGE_LANGUAGE_MODEL.base):
        return False
    with suppress(OSError, ValueError):  # loading it will say what is wrong
        return bool(configuration(source.folder()).get("is_encoder_decoder"))
    return False


@contextmanager
def using_knowledge_model(source: ModelSource, options: BuildOptions) -> Iterator["KnowledgeModel"]:
    from kgstore.commonsense.model import KnowledgeModel
    from kgstore.models.loading import load_pretrained

    with POOL.using(source.loadable("the knowledge model", load_pretrained, options)) as loaded:
        yield KnowledgeModel.of(loaded, options.model_format)
