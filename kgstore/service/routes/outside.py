"""Routes that need no token, and so give out no data."""

from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse, PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from kgstore.service import shapes
from kgstore.service.call import service_of
from kgstore.service.routes.people import described
from kgstore.service.rules import OPEN

router = APIRouter(tags=["Service"])
PAGE = Path(__file__).parent.parent / "page"
LOGIN = "/v1/login"
_WITHHELD = b"# The other metrics need a token for all corpora.\n"


@router.get("/", response_class=HTMLResponse, dependencies=[OPEN])
def page() -> Response:
    """The page."""
    return FileResponse(PAGE / "index.html")


@router.get(
    "/health",
    response_model=shapes.Health,
    responses={503: {"model": shapes.Health, "description": "It is not ready."}},
    dependencies=[OPEN],
)
def health(request: Request) -> Response:
    """200 once the store and the models are ready."""
    service = service_of(request)
    store, models = service.stores.is_up(), not service.cold
    status = "unavailable" if not store else "ready" if models else "starting"
    state = {"status": status, "store": store, "models": models}
    state |= {} if store else {"detail": "Neo4j does not answer: it is stopped or frozen."}
    return JSONResponse(state, 200 if store and models else 503)


@router.get("/metrics", response_class=PlainTextResponse, dependencies=[OPEN])
def metrics(request: Request) -> Response:
    """Counts and times, for Prometheus. They span all corpora, so once any token is limited to
    some, only one that is not gets more than the process's own."""
    caller, found = request.state.caller, service_of(request).metrics
    limited = caller.corpora if caller else request.app.state.access.keeps_corpora_apart()
    text = (
        _WITHHELD + generate_latest(found.process) if limited else generate_latest(found.registry)
    )
    return Response(text, media_type=CONTENT_TYPE_LATEST)


@router.post(LOGIN, dependencies=[OPEN])
async def login(request: Request, body: shapes.Login) -> shapes.PageToken:
    """Give the page a token of its own, with the rights of the one that is given."""
    if not (found := request.app.state.access.log_in(body.code)):
        raise HTTPException(401, "That is not the token, or the link is used up. Give the token.")
    token, caller = found
    return shapes.PageToken(token=token, **described(request, caller).model_dump())
