"""What an upload holds. A small packed file can take minutes or all memory to read, so a process of its own does it."""

import faulthandler
import json
import logging
import subprocess
import sys
from pathlib import Path

from isoline.data.tables.dates import read_dates
from isoline.data.tables.roles import role_of
from isoline.data.tables.sources import is_packed, read_grid, sheet_names
from isoline.data.tables.table import read_table
from isoline.errors import IsolineError, TableError
from isoline.service import limits
from isoline.service.schemas import ColumnInfo, TableInfo

# Plain text of this size is read sooner than a process starts.
_QUICK_BYTES = 200_000
_REFUSED = 3
_log = logging.getLogger(__name__)


def describe(path: Path, sheet: str | None) -> TableInfo:
    if path.stat().st_size <= _QUICK_BYTES and not is_packed(path):
        return _describe(path, sheet)
    command, asked = [sys.executable, "-P", "-m", __name__], json.dumps([str(path), sheet]).encode()
    fix = "Keep only the sheet, rows and columns that you need."
    try:
        ended = subprocess.run(command, input=asked, capture_output=True, timeout=limits.TABLE_SECONDS)
    except subprocess.TimeoutExpired:
        raise TableError(f"{path.name} took over {limits.TABLE_SECONDS} seconds to read. {fix}") from None
    if ended.returncode == _REFUSED and ended.stdout:
        raise TableError(json.loads(ended.stdout))
    if ended.returncode:
        _log.error("Reading a table ended with status %s. %s", ended.returncode, ended.stderr.decode(errors="replace"))
        raise TableError(f"{path.name} is too large to read, or is damaged. {fix}")
    return TableInfo.model_validate_json(ended.stdout)


def _describe(path: Path, sheet: str | None) -> TableInfo:
    about = TableInfo(id=path.parent.name, name=path.name, sheets=sheet_names(path), sheet=sheet)
    try:
        table = read_table(read_grid(path, sheet))
    except TableError as error:
        if sheet is not None or len(about.sheets) < 2:
            raise
        about.notes = [str(error)]
        return about
    about.rows, about.notes = len(table.rows), table.notes
    for column in table.columns:
        role = role_of(column)
        about.columns.append(
            ColumnInfo(
                name=column.name,
                unit=column.unit,
                kind=column.kind,
                role=role,
                likely_output=role == "result" and column.kind == "number",
                date_doubt=read_dates(column).doubt if role == "date" else "",
            )
        )
    return about


def main() -> None:
    # In case the service is killed meanwhile.
    faulthandler.dump_traceback_later(2 * limits.TABLE_SECONDS, exit=True)
    path, sheet = json.load(sys.stdin)
    try:
        sys.stdout.buffer.write(_describe(Path(path), sheet).model_dump_json().encode())
    except IsolineError as error:
        json.dump(str(error), sys.stdout)
        sys.exit(_REFUSED)


if __name__ == "__main__":
    main()
