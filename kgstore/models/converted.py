"""Copies of models in int8, which are made once and kept in the cache."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from kgstore.core.errors import SetupError, brief
from kgstore.core.keys import content_key
from kgstore.core.progress import log
from kgstore.runtime import folders, hub


def converted(
    recipe: tuple[object, ...], folder: Path, adapter: Path | None, convert: Callable[[Path], bool]
) -> Path | None:
    """The folder that `convert` has filled. None if it says that it cannot."""
    digests = [hub.fetch(str(part)).digest for part in (folder, adapter) if part]
    kept = folders.cache() / "converted" / content_key(*recipe, digests)
    with folders.exclusive(kept):
        if not kept.exists():
            log.info("Converting it for this and later commands")
            partial = kept.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            if not convert(partial):
                return None
            partial.rename(kept)
    return kept


@contextmanager
def opening(kept: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the libraries' errors have no narrower base
        raise SetupError(
            f"Could not load the converted model in {kept}: {brief(error)}\n"
            "Delete that folder, and it will be made again."
        ) from error
