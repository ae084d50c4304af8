"""Writing a file so that a failure leaves the earlier one whole."""

import os
import secrets
from pathlib import Path

from isoline.errors import WriteError


def is_same_file(one: Path, other: Path) -> bool:
    # Unlike Path.exists, this does not raise on a name that is too long.
    return all(map(os.path.exists, (one, other))) and one.samefile(other)


def write_atomically(path: Path, content: bytes) -> None:
    partial = path.parent / f".{path.name}.{secrets.token_hex(4)}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise WriteError(f"Cannot write {path}: {error.strerror}. Choose another path.") from error
