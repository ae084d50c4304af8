"""The service's own folders in ISOLINE_HOME, which its workers and fits share."""

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from isoline.data.home import home

_ID = re.compile(r"[0-9a-f]{32}")


def new_id() -> str:
    return secrets.token_hex(16)


def is_id(text: str) -> bool:
    return bool(_ID.fullmatch(text))


def folder(name: str) -> Path:
    for path in (home(), home() / "service", home() / "service" / name):
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def lock(name: str) -> FileLock:
    """The system frees it if its holder is killed."""
    return FileLock(folder("locks") / name, mode=0o600)


@contextmanager
def locked(name: str) -> Iterator[Path]:
    """A folder, which no other thread or process changes meanwhile."""
    with lock(name):
        yield folder(name)
