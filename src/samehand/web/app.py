"""The page and the API, as one ASGI application."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from samehand.errors import SamehandError
from samehand.files import printable
from samehand.files.inputs import MEGABYTE
from samehand.verifier.population.storage import load_model
from samehand.verifier.storage import model_folder
from samehand.version import __version__
from samehand.web.examples import examples
from samehand.web.faults import Fault, fault_of
from samehand.web.jobs.queue import Jobs
from samehand.web.middleware import SecurityMiddleware, error_response
from samehand.web.routes.compare import compare_routes
from samehand.web.routes.jobs import job_routes
from samehand.web.routes.preview import preview_routes
from samehand.web.routes.schemas import ERROR_RESPONSES

UPLOAD_LIMIT = 200 * MEGABYTE
_STATIC = Path(__file__).parent / "static"
# Windows takes these from its registry, where other programs change them, and browsers then refuse the file.
_TYPES = {".js": "text/javascript", ".css": "text/css"}


def create_app(model: Path | None = None, token: str | None = None) -> FastAPI:
    """With no `token` it serves only requests made to a loopback name, and must be bound to loopback."""
    loaded, jobs = load_model(model), Jobs()
    for suffix, kind in _TYPES.items():
        mimetypes.add_type(kind, suffix)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        jobs.close()

    app = FastAPI(
        title="samehand",
        version=__version__,
        summary="Did one person write both of these texts?",
        lifespan=lifespan,
        docs_url=None,  # both load their scripts from another site
        redoc_url=None,
        max_body_size=UPLOAD_LIMIT,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers=dict.fromkeys(
            (SamehandError, RequestValidationError, HTTPException), _handle_error
        ),
    )
    app.add_middleware(SecurityMiddleware, token=token)
    folder = model and model_folder(model).resolve()
    for routes in compare_routes(loaded, jobs), preview_routes(), job_routes(jobs, folder):
        app.include_router(routes, prefix="/api", responses=ERROR_RESPONSES)
    app.get("/api/examples", include_in_schema=False)(examples)
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html")

    return app


async def _handle_error(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return error_response(error.status_code, Fault(printable(error.detail)), error.headers)
    if not isinstance(error, RequestValidationError):
        return error_response(422, fault_of(error))
    # FastAPI's own answer would repeat the input.
    first = error.errors()[0]
    field = next((printable(part) for part in first["loc"][1:2] if isinstance(part, str)), None)
    detail = f"{field or 'The request'}: {printable(first['msg'])}.\nCorrect it, and send it again."
    return error_response(422, Fault(detail, field))
