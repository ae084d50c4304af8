"""Threads set aside for slow work, so that it cannot use up those that quick requests run on."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial, wraps
from typing import ParamSpec, TypeVar

from isoline.errors import BusyError
from isoline.service import limits

P = ParamSpec("P")
T = TypeVar("T")


class Lane:
    """As a decorator, it runs a route on a thread of this lane, or refuses it at once if the lane is full."""

    def __init__(self, width: int, work: str) -> None:
        self.width, self._work, self._taken = width, work, 0

    def __call__(self, route: Callable[P, T]) -> Callable[P, Awaitable[T]]:
        @wraps(route)
        async def in_lane(*arguments: P.args, **named: P.kwargs) -> T:
            with self.place():
                return await in_own_thread(partial(route, *arguments, **named))

        return in_lane

    @contextmanager
    def place(self) -> Iterator[None]:
        """Only the event loop counts places, so the count needs no lock."""
        if self._taken >= self.width:
            raise BusyError(f"The service is busy with {self.width} {self._work}. Try again shortly.")
        self._taken += 1
        try:
            yield
        finally:
            self._taken -= 1


async def in_own_thread(work: Callable[[], T]) -> T:
    """Not a pool's thread, which a service that is told to stop would wait for."""
    outcome = Future[T]()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        return await asyncio.wrap_future(outcome)
    except asyncio.CancelledError:
        raise BusyError("The service is stopping. Try again when it is back.") from None


TURNS = Lane(limits.TURNS_AT_ONCE, "questions and checks")
REPORTS = Lane(limits.REPORTS_AT_ONCE, "reports")
LOOKS = Lane(limits.LOOKS_AT_ONCE, "requests for models, predictions and maps")
PLOTS = Lane(limits.PLOTS_AT_ONCE, "plots")
TABLES = Lane(limits.TABLES_AT_ONCE, "tables")
