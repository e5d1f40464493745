"""The exceptions kgstore raises on purpose. Each message names the cause and the fix."""

import errno
from collections.abc import Callable


class KgstoreError(Exception):
    """Root of kgstore's exceptions."""

    exit_status = 1


class InputError(KgstoreError):
    """A question, file, option or query cannot be used."""

    exit_status = 2


class MissingError(InputError):
    """No corpus, document or question has this name."""


class EmptyError(InputError):
    """A file can be read, and has no text."""


class NameTakenError(InputError):
    """Another document has this name."""


class StoreError(KgstoreError):
    """Neo4j or Elasticsearch cannot be reached, or refuses the work."""

    exit_status = 3


class ChangedError(StoreError):
    """Another call changed what this one was reading, so it has to begin again."""


class UnreachableError(StoreError):
    """Neo4j has stopped, moved or failed. Connecting again may help."""


class StalledError(StoreError):
    """Neo4j, or whoever holds a lock in it, is frozen. Trying again would only wait again."""


class DiskError(StoreError):
    """The store's disk is full, or nearly."""

    exit_status = 5


class SetupError(KgstoreError):
    """A program or model is missing, or cannot be downloaded or run."""

    exit_status = 4


def brief(error: BaseException) -> str:
    """A library's error, cut to a line: the innermost cause says most."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return (str(error).strip().splitlines() or [type(error).__name__])[0][:200]


def is_full_disk(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


OnError = Callable[[InputError], None]


def report(error: InputError, origin: str, on_error: OnError | None) -> None:
    """Hand a fault in one record to `on_error`, so the others go on; without one, raise it."""
    located = InputError(f"{origin}: {error}")
    if on_error is None:
        raise located from None
    on_error(located)
