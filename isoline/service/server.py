"""Running the application on a socket, in one process or several."""

import multiprocessing
import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.process import BaseProcess

import uvicorn
from fastapi import FastAPI
from uvicorn.supervisors import Multiprocess

from isoline.agent.conversations import Store
from isoline.errors import BadValueError
from isoline.service.app import create_app
from isoline.service.settings import Settings

_SECONDS_TO_FINISH = 10
# A worker that is only busy must not be taken for hung.
_SECONDS_TO_RESPOND = 120


def run(settings: Settings, port: int, workers: int, announce: Callable[[str], None]) -> None:
    """`announce` is told the address, once connections to it are accepted."""
    # A store that cannot be used is reported now, and not at every request.
    Store().conversations()
    config = uvicorn.Config(
        partial(_worker_app, settings),
        factory=True,
        workers=workers,
        ws="none",
        log_level="warning",
        # Paths hold the ids of conversations, which are their keys.
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        timeout_worker_healthcheck=_SECONDS_TO_RESPOND,
    )
    with _listen(settings.host, port) as listener, suppress(KeyboardInterrupt):
        host = f"[{settings.host}]" if listener.family == socket.AF_INET6 else settings.host
        announce(f"http://{host}:{listener.getsockname()[1]}")
        if workers == 1:
            uvicorn.Server(config).run([listener])
        else:
            Multiprocess(config, sockets=[listener]).run()


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise BadValueError(
            f"Cannot serve on {host}, port {port}: {cause}. Choose another --port or --host."
        ) from error
    # Connections inherit this. Without it, each small response waits for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _worker_app(settings: Settings) -> FastAPI:
    if parent := multiprocessing.parent_process():
        threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    return create_app(settings)


def _end_with(parent: BaseProcess) -> None:
    """Uvicorn's workers would outlive a parent that is killed, and keep its port."""
    parent.join()
    os._exit(1)
