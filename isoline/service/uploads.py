"""Uploaded tables. Each has a folder of its own, so files of one name never meet."""

import re
import shutil
import time
from pathlib import Path

from isoline.data.files import write_atomically
from isoline.errors import BusyError, NotFoundError
from isoline.service import limits, storage, table_reader
from isoline.service.schemas import TableInfo

_FOLDER = "tables"
_LONGEST_NAME = 50
_WINDOWS_DEVICE = re.compile(r"(?i)^(?=(con|prn|aux|nul|com\d|lpt\d) *(\.|$))")


def add(name: str, content: bytes, sheet: str | None) -> TableInfo:
    """A file that cannot be read is not kept."""
    identity = storage.new_id()
    with storage.locked(_FOLDER) as tables:
        _sweep(tables)
        sizes = [path.stat().st_size for path in tables.glob("*/*")]
        if len(sizes) >= limits.TABLES or sum(sizes) + len(content) > limits.TABLE_BYTES:
            most = f"{limits.TABLES} uploads or {limits.TABLE_BYTES / 1e6:,g} MB"
            raise BusyError(f"The service keeps at most {most}. Delete one, or wait for one to expire.")
        write_atomically(tables / identity / _file_name(name), content)
    try:
        return describe(identity, sheet)
    except Exception:
        delete(identity)
        raise


def describe(identity: str, sheet: str | None) -> TableInfo:
    return table_reader.describe(path_of(identity), sheet)


def path_of(identity: str) -> Path:
    with storage.locked(_FOLDER) as tables:
        _sweep(tables)
        if storage.is_id(identity) and (path := next((tables / identity).glob("[!.]*"), None)):
            return path
    raise NotFoundError(f"There is no such table; an upload is kept for {limits.TABLE_HOURS} hours. Upload it again.")


def delete(identity: str) -> None:
    path = path_of(identity)
    with storage.locked(_FOLDER):
        shutil.rmtree(path.parent, ignore_errors=True)


def _sweep(tables: Path) -> None:
    for upload in tables.iterdir():
        if time.time() - upload.stat().st_mtime > limits.TABLE_HOURS * 3600:
            shutil.rmtree(upload, ignore_errors=True)


def _file_name(name: str) -> str:
    """The client's name for the file is shown in answers, and must mean nothing to any file system."""
    last = re.split(r"[/\\]", name)[-1]
    return _WINDOWS_DEVICE.sub("_", re.sub(r"[^\w .,()+-]", "_", last)[-_LONGEST_NAME:].strip(" .")) or "table"
