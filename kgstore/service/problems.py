"""What each failure is called in HTTP."""

import json
from collections.abc import Mapping
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from kgstore import InputError, KgstoreError
from kgstore.core.errors import DiskError, MissingError, NameTakenError, StalledError, is_full_disk
from kgstore.service import limits, shapes
from kgstore.service.call import NotYetError
from kgstore.service.model_queue import BusyError

HANDLED = (
    KgstoreError,
    BusyError,
    NotYetError,
    HTTPException,
    RequestValidationError,
    ClientDisconnect,
    OSError,
)
BUSY = "Too many requests are waiting. Send it again after the seconds in Retry-After."
_MEANINGS = {
    400: "The input cannot be used.",
    401: "The token is missing or wrong.",
    403: "The token may not do this, the caller is another site, or queries are off.",
    404: "No corpus, document or question has this name.",
    409: "The corpus's first upload is still being read. See Retry-After. With none, the "
    "upload's name is taken.",
    413: "The body is past its limit.",
    422: "A field is missing, unknown or out of range.",
    429: "The queue is full. See Retry-After.",
    503: "The store or a model is not available. See Retry-After.",
    507: "The disk is full, or nearly.",
}
_FIELDS_NAMED = 10


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    chosen = statuses or _MEANINGS
    return {s: {"model": shapes.Problem, "description": _MEANINGS[s]} for s in chosen}


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    added = dict(headers or {})
    if status in (409, 429, 503):
        added["Retry-After"] = str(limits.RETRY_SECONDS)
    if status == 401:
        added["WWW-Authenticate"] = "Bearer"
    return Response(json.dumps({"detail": detail}), status, added, "application/json")


async def handle(_: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            return problem(error.status_code, error.detail, error.headers)
        case RequestValidationError():
            return problem(422, " ".join(map(_field_fault, error.errors()[:_FIELDS_NAMED])))
        case BusyError():
            return problem(429, BUSY)
        case NotYetError():
            return problem(409, "The corpus's first upload is still being read. Ask again soon.")
        case ClientDisconnect():
            return problem(400, "The body was cut off.")
        case NameTakenError():  # waiting does not help, so there is no Retry-After
            return JSONResponse({"detail": str(error)}, 409)
        case StalledError():
            later = {"Retry-After": str(limits.RETRY_SECONDS)}
            return JSONResponse({"detail": str(error), "stalled": True}, 503, later)
        case MissingError():
            return problem(404, str(error))
        case InputError():
            return problem(400, str(error))
    return problem(507 if is_full_disk(error) or isinstance(error, DiskError) else 503, str(error))


def _field_fault(fault: Mapping[str, Any]) -> str:
    if fault["type"] == "json_invalid":
        return f"The body is not JSON: {fault['ctx']['error']} at character {fault['loc'][-1]}."
    field = ".".join(map(str, fault["loc"][1:] or fault["loc"]))[:100]
    said = "This route has no such field" if fault["type"] == "extra_forbidden" else fault["msg"]
    return f"{field}: {said}."
