"""Threads set aside for slow work, so that it cannot use up those that quick requests run on."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from typing import ParamSpec, TypeVar

import anyio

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
    return await anyio.to_thread.run_sync(work, limiter=anyio.CapacityLimiter(1))


TURNS = Lane(limits.TURNS_AT_ONCE, "questions and checks")
REPORTS = Lane(limits.REPORTS_AT_ONCE, "reports")
PLOTS = Lane(limits.PLOTS_AT_ONCE, "plots")
TABLES = Lane(limits.TABLES_AT_ONCE, "tables")
