"""The production server.

Granian answers HTTP in child processes. Without Redis, jobs run in this one, so that a bulk scan
never holds the interpreter that a request needs.
"""

import gc
import multiprocessing
import os
import signal
import socket
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from http.client import HTTPConnection, HTTPException
from typing import TYPE_CHECKING

from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from tirai.errors import TiraiError
from tirai.logs import configure_logging
from tirai.model import load_model
from tirai.settings import Settings
from tirai_worker.keys import owner_token
from tirai_worker.store import open_store

if TYPE_CHECKING:
    from flask import Flask

_THREADS = 32
_ANY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def serve(
    settings: Settings, host: str, port: int, processes: int, on_ready: Callable[[str, str], None]
) -> None:
    """Serve until interrupted. `on_ready` gets the address and the owner's token."""
    configure_logging(settings)
    address, port = _free_address(host, port)
    load_model(settings.model)  # so that a bad model file is reported here, and once
    store = open_store(settings)
    token = owner_token(store, settings.get_secret_key())
    server = Granian(
        "tirai",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        websockets=False,
        workers=processes,
        blocking_threads=_THREADS,
        respawn_failed_workers=True,
        workers_kill_timeout=3,
        log_level=LogLevels.error,
        log_dictconfig={"handlers": {}, "loggers": {}},
    )
    if hasattr(signal, "SIGHUP"):
        # Granian takes it for "reload", and would outlive a terminal that was closed.
        server.on_startup(partial(signal.signal, signal.SIGHUP, signal.getsignal(signal.SIGHUP)))
    with ExitStack() as stack:
        if processes > 1:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="tirai-metrics-"))
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder

        def get_ready() -> None:
            """On a thread, so that the jobs' code loads while the children load theirs."""
            if not settings.redis_url:
                from tirai_worker.runner import Runner

                stack.enter_context(Runner(store))
            reachable = _ANY_ADDRESS.get(address, address)
            while not _answers(reachable, port):
                time.sleep(0.05)
            on_ready(_url(reachable, port), token)

        threading.Thread(target=get_ready, daemon=True).start()
        server.serve(target_loader=partial(_load_app, settings, host), wrap_loader=False)


def _load_app(settings: Settings, host: str) -> Flask:
    """Runs in each child."""
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    configure_logging(settings)

    from tirai_api.app import create_app

    app = create_app(settings, host)
    gc.freeze()  # or each full collection would hold every request while it walks the libraries
    return app


def _exit_with_parent() -> None:
    """A child that outlived a killed parent would keep the port from the next start."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _free_address(host: str, port: int) -> tuple[str, int]:
    """Granian would share a port that another Tirai holds, so try it alone first."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as probe:
            return probe.getsockname()[:2]
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise TiraiError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or --host."
        ) from None


def _answers(address: str, port: int) -> bool:
    with closing(HTTPConnection(address, port, timeout=5)) as connection:
        try:
            connection.request("GET", "/healthz")
            connection.getresponse()
        except OSError, HTTPException:
            return False
    return True


def _url(address: str, port: int) -> str:
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"
