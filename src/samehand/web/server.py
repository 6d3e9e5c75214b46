"""Open a port and serve the application on it."""

import logging
import re
import secrets
import signal
import socket
import sys
from collections.abc import Callable
from pathlib import Path

import uvicorn
from threadpoolctl import threadpool_limits

from samehand.errors import SamehandError
from samehand.web.app import create_app
from samehand.web.middleware import is_loopback

_MOST_CONNECTIONS = 200


def token_for(host: str, given: str | None) -> str | None:
    """Any address but loopback needs one, and gets a new one unless one is given."""
    if given and not re.fullmatch(r"[A-Za-z0-9_.~-]{16,}", given):
        raise SamehandError(
            "The token is too short, or has unusual characters.\nUse 16 or more letters, digits, - and _."
        )
    return given or (None if is_loopback(host) else secrets.token_urlsafe(24))


def serve(host: str, port: int, model: Path | None, token: str | None, ready: Callable[[str], None]) -> None:
    """Until interrupted. `ready` is given the page's link, with the token if there is one."""
    token = token_for(host, token)
    # A malformed upload is answered with its error, and the parser would also print it here.
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)
    config = uvicorn.Config(
        create_app(model, token),
        access_log=False,
        log_level="warning",
        limit_concurrency=_MOST_CONNECTIONS,
        proxy_headers=False,
        timeout_graceful_shutdown=5,
        ws="none",
    )
    # A comparison's matrices are small, and requests already run side by side.
    with _listen(host, port) as listener, threadpool_limits(1, "blas"):
        name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        ready(f"http://{name}:{listener.getsockname()[1]}/" + (f"#token={token}" if token else ""))
        server = uvicorn.Server(config)
        _stop_with_terminal(server)
        server.run([listener])


def _stop_with_terminal(server: uvicorn.Server) -> None:
    """Shut down cleanly on SIGHUP, so that uploads are deleted. `nohup` still keeps it running."""
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, lambda *_: setattr(server, "should_exit", True))


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, TypeError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", "") or error).split(" (while")[0]
        raise SamehandError(
            f"Cannot listen on {host}, port {port} ({cause}).\nChoose another --port or --host."
        ) from error
    # asyncio sets this only on sockets that it made, and without it each answer waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
