"""NumPy on one thread while a model computes.

The matrices are too small to gain from more. BLAS threads spin as they wait for each other, so beside any other work
they make an answer several times slower.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)
_in_force = threading.Lock()


@contextmanager
def one_thread() -> Iterator[None]:
    """The setting belongs to the process, so only one caller at a time changes it, and that one puts it back."""
    with ExitStack() as stack:
        if _in_force.acquire(blocking=False):
            stack.callback(_in_force.release)
            stack.enter_context(_controller().limit(limits=1, user_api="blas"))
        yield
