"""What every request passes before a route sees it, and the headers that every response gets."""

import secrets
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from isoline.service import limits
from isoline.service.refusals import refusal
from isoline.service.settings import is_loopback

_NOTHING_ELSE = "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
_PAGE_POLICY = f"{_NOTHING_ELSE}; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' blob:"
# Reports and SVG plots carry their own styles and pictures.
_API_POLICY = f"{_NOTHING_ELSE}; style-src 'unsafe-inline'; img-src data:"
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        headers, is_api = Headers(scope=scope), scope["path"].startswith("/api/")
        most, received = limits.UPLOAD_BYTES if scope["path"] == "/api/tables" else limits.BODY_BYTES, 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            _require_size(received, most)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                policy = _API_POLICY if is_api else _PAGE_POLICY
                MutableHeaders(scope=message).update({**_HEADERS, "Content-Security-Policy": policy})
            await send(message)

        try:
            self._require_host(headers)
            # The page's own files hold no data, and must load before it can ask for the token.
            if is_api:
                _require_own_origin(headers)
                self._require_token(headers)
            _require_size(int(headers.get("content-length", 0)), most)
        except HTTPException as error:
            await refusal(error.status_code, error.detail, error.headers)(scope, receive, send_with_headers)
            return
        await self._app(scope, receive_within_limit, send_with_headers)

    def _require_host(self, headers: Headers) -> None:
        """A site can point its own name at loopback. With a token that gains it nothing, so any name will do."""
        if not (self._token or is_loopback(_host_name(headers.get("host", "")))):
            raise HTTPException(403, "The service does not answer to that host name. Use localhost or 127.0.0.1.")

    def _require_token(self, headers: Headers) -> None:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        is_right = scheme.lower() == "bearer" and secrets.compare_digest(given.encode(), self._token.encode())
        if self._token and not is_right:
            detail = "The service needs its token. Send it as Authorization: Bearer TOKEN."
            raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})


def _host_name(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _require_own_origin(headers: Headers) -> None:
    """Browsers say where a request comes from. Other programs say nothing, and no web site can drive them."""
    own = [None, *(f"{scheme}://{headers.get('host', '').lower()}" for scheme in ("http", "https"))]
    if headers.get("origin") not in own or headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        raise HTTPException(403, "The service takes no requests from other web sites. Use its own page.")


def _require_size(size: int, most: int) -> None:
    if size > most:
        raise HTTPException(413, f"The request is over the limit of {most / 1e6:g} MB. Send less.")
