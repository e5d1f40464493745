"""The application, and the process that serves it."""

import mimetypes
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from importlib import metadata

import uvicorn
from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer
from starlette.staticfiles import StaticFiles

from kgstore import BuildOptions, InputError
from kgstore.core.progress import hide_bars, log
from kgstore.runtime import folders
from kgstore.service import limits, problems, queries
from kgstore.service.access import Access
from kgstore.service.address import Address, only_service, published
from kgstore.service.gate import Gate
from kgstore.service.routes import (
    contents,
    documents,
    entities,
    graphs,
    marks,
    outside,
    people,
    questions,
    streaming,
)
from kgstore.service.rules import refuse_without_rule
from kgstore.service.service import Service
from kgstore.service.stores import Stores

# Under /v1. A document's name may hold slashes, so the routes that go on after one come first.
ROUTERS = [
    part.router
    for part in (questions, streaming, graphs, entities, people, marks, contents, documents)
]
_OWN_NAMES = {"0.0.0.0": "127.0.0.1", "::": "::1"}
_SWITCH_SECONDS = 0.0005  # a stored answer waits this long for a busy thread, at each of its reads
_REPLY_SECONDS = 2
_IDLE_SECONDS = 75  # longer than clients keep a connection, or it may close under their request


def application(service: Service, access: Access) -> FastAPI:
    mimetypes.add_type("text/javascript", ".js")  # Windows may call it plain text
    app = FastAPI(
        title="kgstore",
        version=metadata.version("kgstore"),
        docs_url=None,  # these pages load their scripts from elsewhere
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        dependencies=[Depends(refuse_without_rule)],
        exception_handlers=dict.fromkeys(problems.HANDLED, problems.handle),
    )
    app.state.service, app.state.access = service, access
    app.include_router(outside.router, responses=problems.documented(400, 401, 403, 413, 422))
    bearer = Depends(HTTPBearer(auto_error=False))  # for the schema: the gate checks it
    for router in ROUTERS:
        app.include_router(
            router, prefix="/v1", dependencies=[bearer], responses=problems.documented()
        )
    app.mount("/page", StaticFiles(directory=outside.PAGE), "page")
    app.add_middleware(Gate, service=service, access=access)
    return app


def serve(
    options: BuildOptions,
    host: str,
    port: int,
    *,
    warm: Sequence[str],
    queue: int,
    allow_query: bool,
    announce: Callable[[str, Access], None],
) -> None:
    """Until SIGTERM or Ctrl-C, and then until the requests that it has taken are answered."""
    home = folders.home()
    with ExitStack() as stack:
        stack.enter_context(only_service())
        access, listener = Access(home, host), stack.enter_context(_listen(host, port))
        bound, port = listener.getsockname()[:2]
        address = Address(_OWN_NAMES.get(bound, bound), port, access.run_token)
        stores = Stores(options)
        hide_bars()
        sys.setswitchinterval(_SWITCH_SECONDS)
        service = Service(home, stores, warm, queue, cypher=allow_query or queries.is_safe())
        stack.enter_context(closing(service))
        stack.enter_context(published(address, options))
        if not access.local:
            log.warning("Other machines can connect, and nothing is encrypted. Put TLS in front.")
        server = uvicorn.Server(
            uvicorn.Config(
                application(service, access),
                ws="none",
                lifespan="off",
                log_level="warning",
                access_log=False,
                timeout_keep_alive=_IDLE_SECONDS,
            )
        )
        # uvicorn raises the signal again when it is done, which would end the process at once.
        signal.signal(signal.SIGTERM, server.handle_exit)
        threading.Thread(target=_end_in_time, args=(server, service), daemon=True).start()
        announce(address.url, access)
        server.run([listener])


def _end_in_time(server: uvicorn.Server, service: Service) -> None:
    """Neither a client that stalls nor a long file holds up the end. All that the service does
    survives a kill, and is resumed at its next start."""
    while not server.should_exit:
        time.sleep(0.1)
    time.sleep(limits.CLOSING_SECONDS - _REPLY_SECONDS)
    while len(service.queue) and server.server_state.tasks:
        time.sleep(0.1)
    time.sleep(_REPLY_SECONDS)
    log.warning("Stopping with work left. Uploads are indexed at the next start.")
    os._exit(0)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError, UnicodeError) as error:
        raise InputError(
            f"Cannot listen on {host} port {port}: {error}. Give another --port or --host."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # connections inherit it
    return listener
