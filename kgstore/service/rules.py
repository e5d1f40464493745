"""What a route asks of its caller. Each states one rule, as in `dependencies=[READ]`, and one
that states none lets nobody in. Which corpora a caller may name is checked by `Call`."""

from typing import Any

from fastapi import Depends, HTTPException, Request

from kgstore import Token

NO_TOKEN = "Send the token: `Authorization: Bearer TOKEN`."


def caller_of(request: Request) -> Token:
    caller: Token | None = request.state.caller
    if not caller:
        raise HTTPException(401, NO_TOKEN)
    return caller


async def _anyone() -> None:
    pass


async def _any_token(request: Request) -> None:
    caller_of(request)


async def _not_read_only(request: Request) -> None:
    if caller_of(request).read_only:
        raise HTTPException(403, "This token is read-only: it changes no documents or entities.")


OPEN = Depends(_anyone)
"""It needs no token, and so gives out no data."""
READ = Depends(_any_token)
"""It reads, asks, or changes only what is the caller's own: their history and their marks."""
CHANGE = Depends(_not_read_only)
"""It changes documents or entities."""


def rule_of(route: Any) -> Any:
    """None unless it states just one."""
    stated = [rule for rule in (OPEN, READ, CHANGE) if rule in route.dependencies]
    return stated[0] if len(stated) == 1 else None


async def refuse_without_rule(request: Request) -> None:
    """For every route of the application."""
    if not rule_of(request.scope["route"]):
        raise HTTPException(403, "This route states no access rule, so nobody may call it.")
