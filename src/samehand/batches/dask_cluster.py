"""Parts on a Dask cluster. The scheduler runs again whatever a lost worker held."""

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from typing import Any

from samehand.batches.workers import WorkStopped, work
from samehand.errors import SamehandError
from samehand.files import printable
from samehand.threads import in_order
from samehand.version import __version__

_CONNECTING = 10  # seconds
_WITHOUT_WORKERS = 60


def on_cluster[Part](pickled: bytes, parts: Iterable[Part], address: str) -> Iterator[tuple[Part, Any]]:
    try:
        import dask.config
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise SamehandError('A cluster needs Dask.\nInstall it: pip install "samehand[cluster]"') from error

    name = printable(address)
    try:
        # The model is a task and not scattered data, so that it cannot be lost with a worker.
        with (
            dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 GB"}),
            _connected(Client, address) as client,
        ):
            function = client.submit(_checked, pickled, __version__, pure=False)

            def start(part: Part) -> Callable[[], Any]:
                return partial(_result, client, client.submit(work, function, part, pure=False), name)

            yield from in_order(start, parts, lambda: 2 * sum(client.nthreads().values()) + 1)
    except (CancelledError, ConnectionError, KilledWorker, ImportError, RuntimeError, TimeoutError) as error:
        cause = printable(str(error)).partition("\n")[0] or type(error).__name__
        raise WorkStopped(
            f"{name}: the cluster could not finish ({cause}).\nCheck that the scheduler is running, and that "
            f"each worker has samehand {__version__} and enough memory. Then run the command again."
        ) from error


def _connected(client: Callable[..., Any], address: str) -> Any:
    try:
        return client(address, timeout=_CONNECTING, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError) as error:
        raise WorkStopped(
            f"{printable(address)}: no Dask scheduler answers there.\n"
            "Give the address that `dask scheduler` printed, such as tcp://127.0.0.1:8786."
        ) from error


def _result(client: Any, future: Any, name: str) -> Any:
    staffed = time.monotonic()
    while time.monotonic() - staffed < _WITHOUT_WORKERS:
        with suppress(TimeoutError):
            return future.result(timeout=2)
        if client.nthreads():
            staffed = time.monotonic()
    raise WorkStopped(
        f"{name}: the scheduler has had no workers for {_WITHOUT_WORKERS} seconds.\n"
        "Start some with `dask worker`, and run the command again."
    )


def _checked(pickled: bytes, version: str) -> bytes:
    if version != __version__:
        raise ImportError(f"a worker has samehand {__version__}")
    return pickled
