"""The application: its routes, its page, and what stands before them."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import APIRouter, Depends, FastAPI
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles

from isoline.service import limits, schemas
from isoline.service.fit_runner import running_fits
from isoline.service.guard import Guard
from isoline.service.refusals import handle_errors
from isoline.service.routes import conversations, models, tables
from isoline.service.settings import Settings

_PAGE = Path(__file__).with_name("page")
# The registry of Windows can call scripts plain text, which a browser refuses to run.
mimetypes.add_type("text/javascript", ".js")


def create_app(settings: Settings) -> FastAPI:
    app = FastAPI(
        title="Isoline",
        summary="Explains materials models in plain words, and checks every statement against the model.",
        version=version("isoline"),
        # FastAPI's own pages of documentation load scripts from another site.
        docs_url=None,
        redoc_url=None,
        lifespan=_lifespan,
        responses={"4XX": {"model": schemas.Refusal, "description": "Refused."}},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.settings = settings
    # The guard checks the token. This only tells readers of the OpenAPI description about it.
    api = APIRouter(prefix="/api", dependencies=[Depends(HTTPBearer(auto_error=False))] if settings.token else [])

    @api.get("/service", tags=["service"])
    async def describe_service() -> schemas.ServiceInfo:
        stated = {name.lower(): value for name, value in vars(limits).items() if name.isupper() and name != "MEGABYTE"}
        return schemas.ServiceInfo(
            version=app.version, llm=settings.llm, shares_conversations=settings.share_conversations, limits=stated
        )

    for routes in (models, tables, conversations):
        api.include_router(routes.router)
    app.include_router(api)
    app.add_api_route("/", _page, include_in_schema=False)
    app.mount("/page", StaticFiles(directory=_PAGE))
    app.add_middleware(Guard, token=settings.token)
    handle_errors(app)
    return app


async def _page() -> FileResponse:
    return FileResponse(_PAGE / "index.html")


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    with running_fits():
        yield
