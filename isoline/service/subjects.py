"""Models by name. A client's name never reaches `load`, which would take it for a path."""

import threading
from functools import cache

from isoline.agent import welds
from isoline.errors import BadValueError
from isoline.estimators import shelf
from isoline.estimators.catalogue import BUILT_IN, DEMO
from isoline.estimators.model import Model
from isoline.service import storage

# The demonstration is fitted when it is first used, which must not happen once for each waiting request.
_BUILDING = {name: threading.Lock() for name in BUILT_IN}


def subject_named(name: str) -> Model:
    """What a conversation can be about."""
    if name == welds.FAMILY:
        return welds.family()
    if name not in BUILT_IN:
        return shelf.load(name)
    with _BUILDING[name]:
        return _demo() if name == DEMO else BUILT_IN[name].build()


@cache
def _demo() -> Model:
    """A worker that has waited here finds another's fit in the cache."""
    with storage.lock(DEMO):
        return BUILT_IN[DEMO].build()


def model_named(name: str) -> Model:
    if name == welds.FAMILY:
        raise BadValueError(f"{name} is a family of models, for conversations. Choose one, such as weld-ni-measured.")
    return subject_named(name)
