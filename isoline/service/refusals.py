"""The one place where errors become a status and a line that names no path of the server."""

import logging
from collections.abc import Mapping

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.requests import ClientDisconnect

from isoline.errors import BusyError, IsolineError, ModelFileError, NotFoundError, StoreError, WriteError
from isoline.service.wording import for_clients

# These speak of the server's files, which are the operator's business.
_OF_THE_STORE = (ModelFileError, OSError, StoreError, WriteError)
_STATUSES = ((NotFoundError, 404), (BusyError, 429), (_OF_THE_STORE, 409), (IsolineError, 422))
_log = logging.getLogger(__name__)


def refusal(status: int, detail: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"detail": detail.encode(errors="replace").decode()}, status, headers)


def told(error: Exception) -> str:
    """What a client may know of an error."""
    if isinstance(error, _OF_THE_STORE):
        _log.error("%s", error)
        return "The service cannot read or write that in its store. Its log says why."
    return for_clients(str(error))


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(IsolineError)
    @app.exception_handler(OSError)
    async def refuse(_: Request, error: Exception) -> JSONResponse:
        return refusal(next(status for kind, status in _STATUSES if isinstance(error, kind)), told(error))

    @app.exception_handler(RequestValidationError)
    async def refuse_malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        if first["type"] == "json_invalid":
            return refusal(422, "The body is not valid JSON. Correct it.")
        place = ".".join(map(str, first["loc"][1:] or first["loc"]))
        return refusal(422, f"{place[:200]}: {first['msg']}.")

    @app.exception_handler(ClientDisconnect)
    async def refuse_cut_off(_: Request, error: ClientDisconnect) -> JSONResponse:
        return refusal(400, "The request was cut off. Send it again.")
