"""The one place where a call is made again."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count
from typing import TypeVar

from kgstore.core.errors import ChangedError, InputError, StoreError, UnreachableError

_ATTEMPTS, _STRICT_ATTEMPTS, _CONNECTIONS = 12, 4, 3
_attempt = ContextVar("attempt", default=0)
T = TypeVar("T")


def retrying(work: Callable[[], T], reconnect: Callable[[], object] | None = None) -> T:
    """Run `work`, which is idempotent; again if the store changed under it or, given a way to
    `reconnect`, went away. Where these calls nest, only the outermost tries again."""
    if _attempt.get():
        return work()
    for attempt in count(1):
        earlier = _attempt.set(attempt)
        try:
            return work()
        except ChangedError:
            if attempt >= _ATTEMPTS:
                raise
        except UnreachableError:
            if not reconnect or attempt >= _CONNECTIONS:
                raise
            reconnect()
        finally:
            _attempt.reset(earlier)
    raise AssertionError("count() has no end")


@contextmanager
def unchanged(
    what: str, seen: object, look: Callable[[], object], *, strict: bool = True
) -> Iterator[None]:
    """Neo4j shows a query what others commit while it runs. So what is read in this block counts
    only if `look` still gives what was `seen` before it. Unless `strict`, a few attempts are
    enough: a corpus must answer while files pour in."""
    changed = ChangedError(f"{what} keeps changing. Ask again.")
    try:
        yield
    except (InputError, StoreError) as error:  # it may have met a node that had just been deleted
        if look() != seen:
            raise changed from error
        raise
    if (strict or 0 < _attempt.get() <= _STRICT_ATTEMPTS) and look() != seen:
        raise changed
