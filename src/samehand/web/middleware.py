"""Host, origin and token checks, and security headers, for every request."""

import ipaddress
import secrets
from collections.abc import Mapping
from dataclasses import asdict
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from samehand.web.faults import Fault, fault_of

# A result is shown in a frame, which inherits this policy and brings its own styles.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "connect-src 'self'; frame-src blob:; frame-ancestors 'self'; base-uri 'none'; form-action 'none'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def error_response(status: int, fault: Fault, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse(asdict(fault), status, headers)


class SecurityMiddleware:
    """Without a token, only loopback names are served, so another site cannot point its own name here."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started = sending = False

        async def with_headers(message: Message) -> None:
            nonlocal started, sending
            if message["type"] == "http.response.start":
                started = True
                MutableHeaders(scope=message).update(_HEADERS)
            sending = True
            await send(message)
            sending = False

        try:
            await (self._rejection(Headers(scope=scope), scope["path"]) or self._app)(
                scope, receive, with_headers
            )
        except Exception as error:
            if sending:  # raised by outer middleware, as for a body that is too large
                raise
            fault = fault_of(error)
            if not started:
                await error_response(500, fault)(scope, receive, with_headers)
        return None

    def _rejection(self, headers: Headers, path: str) -> JSONResponse | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if self._token is None and not is_loopback(_name(host)):
            return error_response(
                403, Fault("This server answers only to this computer's own name.\nUse 127.0.0.1.")
            )
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return error_response(
                403, Fault("Another site may not use this server.\nOpen samehand's own page.")
            )
        # The page's own files hold nothing private, and must load before it can send the token.
        if self._token is None or path == "/" or path.startswith("/static/"):
            return None
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and secrets.compare_digest(given.encode(), self._token.encode()):
            return None
        detail = (
            "This server needs its token.\nOpen the whole link that “samehand serve” printed, "
            "or send the header “Authorization: Bearer TOKEN”."
        )
        return error_response(401, Fault(detail), {"WWW-Authenticate": "Bearer"})


def _name(host: str) -> str:
    try:
        return "" if "@" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""
