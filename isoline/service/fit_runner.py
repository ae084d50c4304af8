"""Runs queued fits, each in a process of its own. Workers compete for the slots, so the limit holds across them."""

import logging
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import Timeout

from isoline.errors import NotFoundError
from isoline.service import fits, limits, storage

_POLL_SECONDS = 0.2
_PAUSE_AFTER_FAULT = 5
_log = logging.getLogger(__name__)


@contextmanager
def running_fits() -> Iterator[None]:
    stop = threading.Event()
    threads = [threading.Thread(target=_serve, args=(slot, stop), daemon=True) for slot in range(limits.RUNNING_FITS)]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join()


def _serve(slot: int, stop: threading.Event) -> None:
    while not stop.wait(_POLL_SECONDS):
        try:
            # Another worker may hold the slot, and a fit may be cancelled at any moment.
            with suppress(Timeout, NotFoundError), storage.lock(f"slot-{slot}").acquire(blocking=False):
                if job := fits.claim(slot):
                    _run(job.status.id, stop)
        except Exception:
            _log.exception("The queue of fits cannot be worked on.")
            stop.wait(_PAUSE_AFTER_FAULT)


def _run(identity: str, stop: threading.Event) -> None:
    command, deadline = [sys.executable, "-P", "-m", "isoline.service.fitter"], time.monotonic() + limits.FIT_SECONDS
    # In its own session it is spared a Ctrl-C, which would count against the fit.
    with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0, start_new_session=True) as process:
        try:
            assert process.stdin
            process.stdin.write(f"{identity}\n".encode())
            while process.poll() is None and time.monotonic() < deadline and not stop.wait(_POLL_SECONDS):
                fits.read(identity)
        finally:
            process.kill()
    with fits.editing(identity) as job:
        if job.is_finished:
            return
        if stop.is_set():
            job.status.attempts -= 1
        elif time.monotonic() >= deadline:
            job.fail(f"The fit took over {limits.FIT_SECONDS // 60} minutes. Try fewer rows, inputs or outputs.")
