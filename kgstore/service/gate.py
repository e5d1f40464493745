"""What each request passes before its route: who sent it, its size, and whether there is room."""

import time

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kgstore.service import limits
from kgstore.service.access import Access
from kgstore.service.problems import BUSY, problem
from kgstore.service.routes.outside import LOGIN
from kgstore.service.rules import NO_TOKEN
from kgstore.service.service import Service

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Gate:
    def __init__(self, app: ASGIApp, service: Service, access: Access) -> None:
        self._app, self._service, self._access = app, service, access
        self._inside = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        if scope["path"] == limits.ALIVE:
            return await Response(status_code=204)(scope, receive, send)
        began, metrics = time.perf_counter(), self._service.metrics
        private = scope["path"].startswith("/v1/") and scope["path"] != LOGIN

        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
                route = getattr(scope.get("route"), "name", "none")
                metrics.requests.labels(route, message["status"]).inc()
                metrics.seconds.labels(route).observe(time.perf_counter() - began)
            await send(message)

        scope["state"] = {"caller": self._access.caller(Headers(scope=scope))}
        if refusal := self._refusal(scope, private):
            return await refusal(scope, receive, sending)
        if scope["method"] == "POST":  # `curl -d` calls its JSON a form
            MutableHeaders(scope=scope)["content-type"] = "application/json"
        self._inside += private
        try:
            await self._app(scope, _limited(receive, _limit(scope)), sending)
        finally:
            self._inside -= private

    def _refusal(self, scope: Scope, private: bool) -> Response | None:
        headers = Headers(scope=scope)
        if objection := self._access.objection(headers):
            return problem(403, objection)
        if private and not scope["state"]["caller"]:
            return problem(401, NO_TOKEN)
        if int(headers.get("content-length", 0)) > _limit(scope):
            return problem(413, _too_large(_limit(scope)))
        if private and self._inside >= self._service.queue.size + limits.READERS:
            return problem(429, BUSY)
        return None


def _limit(scope: Scope) -> int:
    return limits.UPLOAD_BYTES if scope["method"] == "PUT" else limits.BODY_BYTES


def _too_large(limit: int) -> str:
    advice = "`kgstore corpus add` takes larger files" if limit > limits.BODY_BYTES else "Split it"
    return f"The body is past the limit of {limit // 10**6} MB. {advice}."


def _limited(receive: Receive, limit: int) -> Receive:
    """For a body that comes in chunks, with no length."""
    size = 0

    async def receiving() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > limit:
            raise HTTPException(413, _too_large(limit))
        return message

    return receiving
