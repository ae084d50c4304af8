"""Reading Excel workbooks, and choosing the sheet."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from isoline.data.tables import limits
from isoline.data.tables.headers import matching
from isoline.data.tables.layout import Grid, find_layout
from isoline.data.tables.numerals import Percent
from isoline.data.tables.vocabulary import quoted
from isoline.data.tables.xlsx_survey import Survey
from isoline.data.text import some
from isoline.errors import TableError

Rows = list[list[object]]
_DAMAGE = (CalamineError, BadZipFile, ExpatError, zlib.error, EOFError, LookupError, ValueError, RuntimeError)


def read_workbook(path: Path, sheet: str | None, wanted: Sequence[str], *, zipped: bool) -> Grid:
    """Unless a sheet is named, it is the one visible table that has most of the wanted columns."""
    with _opened(path, zipped=zipped) as (book, survey):
        return _choose_sheet(path.name, book, survey, sheet, wanted)


def visible_sheets(path: Path, *, zipped: bool) -> list[str]:
    with _opened(path, zipped=zipped) as (book, _):
        wanted = SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible
        return [entry.name for entry in book.sheets_metadata if (entry.typ, entry.visible) == wanted]


@contextmanager
def _opened(path: Path, *, zipped: bool) -> Iterator[tuple[CalamineWorkbook, Survey | None]]:
    limits.check_bytes(path.name, path.stat().st_size, limits.MAX_WORKBOOK_BYTES)
    with ExitStack() as stack:
        try:
            survey = Survey(path.name, stack.enter_context(ZipFile(path))) if zipped else None
            book = stack.enter_context(CalamineWorkbook.from_filelike(stack.enter_context(path.open("rb"))))
            yield book, survey
        except _DAMAGE as error:
            raise TableError(
                f"{path.name} is damaged, locked by a password or not a workbook. Save it again as xlsx."
            ) from error


def _choose_sheet(
    name: str, book: CalamineWorkbook, survey: Survey | None, sheet: str | None, wanted: Sequence[str]
) -> Grid:
    sheets = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
    if sheet is None:
        titles = [entry.name for entry in sheets if entry.visible == SheetVisibleEnum.Visible]
    else:
        titles = [entry.name for entry in sheets if entry.name.strip().casefold() == sheet.strip().casefold()]
    if not titles:
        choices = some([quoted(entry.name) for entry in sheets])
        missing = "visible sheet" if sheet is None else f"sheet {quoted(sheet)}"
        raise TableError(f"{name} has no {missing}. Choose from {choices} with --sheet.")
    best: Grid | None = None
    scores: dict[str, int] = {}
    failures: list[TableError] = []
    for title in titles:
        rows, merged = _read_rows(name, book, survey, title)
        try:
            grid = _as_grid(name, rows, merged)
        except TableError as error:
            failures.append(error)
            continue
        scores[title] = sum(bool(matching(grid.headings, text)) for text in wanted)
        if scores[title] == max(scores.values()):
            best = grid
    if best is None:
        raise failures[0]
    chosen = [quoted(title) for title, score in scores.items() if score == max(scores.values())]
    if len(chosen) > 1:
        raise TableError(f"{name} has tables on the sheets {some(chosen)}. Choose one with --sheet.")
    if len(sheets) > 1:
        best.notes.insert(0, f"Read the sheet {chosen[0]}.")
    return best


def _read_rows(
    name: str, book: CalamineWorkbook, survey: Survey | None, title: str
) -> tuple[Rows, list[tuple[int, range]]]:
    """The sheet from A1, and the column and rows of each cell that is merged downwards."""
    percent_cells = survey.percent_cells(title) if survey else []
    sheet = book.get_sheet_by_name(title, load_merged_cells=True)
    bottom, right = sheet.end or (0, 0)
    limits.check_shape(name, bottom + 1, right + 1, limits.MAX_WORKBOOK_CELLS)
    rows: Rows = [
        [int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15 else cell for cell in row]
        for row in sheet.to_python(skip_empty_area=False)
    ]
    for row, column in percent_cells:
        if row < len(rows) and column <= right and type(share := rows[row][column]) in (int, float):
            rows[row][column] = Percent(str(share))
    merged = [(left, range(top, min(end, bottom) + 1)) for (top, left), (end, _) in sheet.merged_cell_ranges]
    return rows, [(column, span) for column, span in merged if column <= right and len(span) > 1]


def _as_grid(name: str, rows: Rows, merged: list[tuple[int, range]]) -> Grid:
    layout = find_layout(name, rows[: limits.HEAD_ROWS])
    # A heat's number or analysis, merged down the rows of its tests, holds for each of them.
    for column, span in merged:
        if span.start >= layout.start:
            for row in span:
                rows[row][column] = rows[span.start][column]
    frame = pd.DataFrame(rows[layout.start :], index=pd.RangeIndex(layout.start + 1, len(rows) + 1), dtype=object)
    return Grid(name, layout.headings, [frame[column] for column in frame], layout.notes)
