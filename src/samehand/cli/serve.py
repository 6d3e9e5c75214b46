import contextlib
import os
import sys
from typing import Annotated

from typer import Option

from samehand.cli.options import ModelOption


def serve(
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Any but loopback needs a token: SAMEHAND_TOKEN, or a new one.")
    ] = "127.0.0.1",
    model: ModelOption = None,
    browser: Annotated[bool, Option(help="Open the page, if this is a desktop's terminal.")] = True,
) -> None:
    """Serve a web page and an HTTP API, to this computer alone unless you say otherwise."""
    import threading
    import webbrowser

    from samehand.web import server

    # Without a display, the browser would be a text one, and would take over this terminal.
    desktop = sys.platform in ("win32", "darwin") or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()

    def ready(link: str) -> None:
        print(f"samehand is at {link}\nPress Ctrl-C to stop it.", flush=True)
        if browser and desktop and sys.stdout.isatty():
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    with contextlib.suppress(KeyboardInterrupt):
        server.serve(host, port, model, os.environ.get("SAMEHAND_TOKEN"), ready)
