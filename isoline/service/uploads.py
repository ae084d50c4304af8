"""Uploaded tables. Each has a folder of its own, so files of one name never meet."""

import re
import shutil
import time
from pathlib import Path

from isoline.data.files import write_atomically
from isoline.data.tables.roles import role_of
from isoline.data.tables.sources import read_grid, sheet_names
from isoline.data.tables.table import read_table
from isoline.errors import BusyError, NotFoundError, TableError
from isoline.service import limits, storage
from isoline.service.refusals import told
from isoline.service.schemas import ColumnInfo, TableInfo

_FOLDER = "tables"
_LONGEST_NAME = 50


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
    path = path_of(identity)
    about = TableInfo(id=identity, name=path.name, sheets=sheet_names(path), sheet=sheet)
    try:
        table = read_table(read_grid(path, sheet))
    except TableError as error:
        if sheet is not None or len(about.sheets) < 2:
            raise
        about.notes = [told(error)]
        return about
    about.rows, about.notes = len(table.rows), table.notes
    for column in table.columns:
        role = role_of(column)
        is_likely = role == "result" and column.kind == "number"
        about.columns.append(
            ColumnInfo(name=column.name, unit=column.unit, kind=column.kind, role=role, likely_output=is_likely)
        )
    return about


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
            shutil.rmtree(upload)


def _file_name(name: str) -> str:
    """The client's name for the file is shown in answers, and must mean nothing to any file system."""
    last = re.split(r"[/\\]", name)[-1]
    return re.sub(r"[^\w .,()+-]", "_", last)[-_LONGEST_NAME:].strip(" .") or "table"
