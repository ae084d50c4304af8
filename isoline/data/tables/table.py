"""A table's columns, less the rows that are not records: blank rows, repeated headers, footnotes and totals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from isoline.data.tables.columns import Column, Mask, read_columns
from isoline.data.tables.headers import matching, read_heading, tidy
from isoline.data.tables.layout import Grid, no_rows
from isoline.data.tables.limits import MAX_COLUMNS
from isoline.data.tables.roles import may_label
from isoline.data.tables.vocabulary import STATISTICS, TOTALS, quoted
from isoline.data.text import counted, some
from isoline.errors import TableError, UnknownNameError

# A column with more words than this among its numbers is text.
_SLIPS_PER_NUMBER = 0.5


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: list[Column]
    # Each record's row number in the file.
    rows: pd.Index
    notes: list[str]

    def find(self, text: str) -> Column:
        places = matching([column.heading for column in self.columns], str(text))
        if len(places) == 1:
            return self.columns[places[0]]
        if places:
            fitting = some([self.columns[place].name for place in places])
            raise UnknownNameError(f"{quoted(text)} fits several columns of {self.name}: {fitting}. Name one in full.")
        if matching([read_heading(word) for word in self.columns[0].words.iloc[:MAX_COLUMNS]], str(text)):
            raise TableError(f"In {self.name}, {quoted(text)} names a row. Transpose it, so that each record is a row.")
        names = some([column.name for column in self.columns])
        raise UnknownNameError(f"{self.name} has no column {quoted(text)}. Its columns are {names}.")

    def exactly(self, name: str) -> Column:
        return next(column for column in self.columns if column.name == name)

    def take(self, keep: Mask) -> "Table":
        if keep.all():
            return self
        return replace(self, columns=[column.take(keep) for column in self.columns], rows=self.rows[keep])


def read_table(grid: Grid, labels: Sequence[str] = ()) -> Table:
    """Takes the grid's cells, which are gone from it afterwards. `labels` names columns whose spelling matters."""
    if not grid.cells:
        raise no_rows(grid.name)
    rows, notes = grid.cells[0].index, list(grid.notes)
    asked = {place for text in labels for place in matching(grid.headings, text)}
    spelt = {p: cells for p, cells in enumerate(grid.cells) if p in asked or may_label(grid.headings[p], cells)}
    columns = read_columns(grid.name, grid.headings, grid.cells, grid.separator)
    for place, cells in spelt.items():
        columns[place].cells = cells
    columns = [column for column in columns if column.heading.header or column.filled.any()]
    filled = sum((column.filled for column in columns), np.zeros(len(rows), np.intp))
    keep = filled > 0
    for what, found in (
        ("of text with no values", _text_rows(grid.name, columns, rows, filled)),
        ("of totals, statistics or limits", _summary_rows(columns, filled)),
    ):
        if (found := found & keep).any():
            notes.append(f"Skipped {counted(int(found.sum()), 'row')} {what}, starting at row {rows[found][0]}.")
            keep &= ~found
    if not keep.any():
        raise no_rows(grid.name)
    table = Table(grid.name, columns, rows, notes).take(keep)
    for column in table.columns:
        bounds = int(column.words.reindex(column.unreadable).str.match("[<>≤≥]").sum())
        slips, numbers = len(column.unreadable) - bounds, np.sum(~np.isnan(column.numbers)) + bounds
        if column.kind == "number" and not column.is_quantity and slips > _SLIPS_PER_NUMBER * numbers:
            column.kind = "text"
    return table


def _text_rows(name: str, columns: Sequence[Column], rows: pd.Index, filled: np.ndarray) -> Mask:
    """Footnotes, section titles and repeated headers. A different header, though, starts another table."""
    numeric = [column for column in columns if column.kind == "number" and column.filled.any()]
    has_number = sum((~np.isnan(column.numbers) for column in columns), np.zeros(len(rows), np.intp)) > 0
    if not numeric or has_number.all():
        return np.zeros(len(rows), bool)
    worded = np.bincount(np.concatenate([column.unreadable for column in numeric]), minlength=len(rows))
    last_record = np.flatnonzero(has_number).max(initial=0)
    for place in np.flatnonzero(~has_number & (worded >= max(2, 0.8 * len(numeric))))[:100]:
        cells = [(tidy(column.words.get(place, "")), column.heading) for column in numeric]
        is_repeat = all(cell in heading.header or cell == heading.unit for cell, heading in cells)
        is_comment = str(columns[0].words.get(place, "")).startswith("#")
        if place < last_record and not (is_repeat or is_comment) and len({cell for cell, _ in cells}) == len(cells):
            raise TableError(
                f"Row {rows[place]} of {name} looks like a second table's header. Keep one table to a sheet or file."
            )
    return np.asarray(~has_number & ((worded > 0) | (filled == 1)))


def _summary_rows(columns: Sequence[Column], filled: np.ndarray) -> Mask:
    totals, statistics = np.zeros(len(filled), bool), np.zeros(len(filled), bool)
    for column in columns:
        short = column.words[column.words.str.len() <= 20]
        labels = short.str.lower().str.strip(" .:").str.removesuffix(" value").str.replace(".", "", regex=False)
        # In many rows, "total" is a category.
        if 4 * (is_total := labels.isin(TOTALS)).sum() <= len(filled):
            totals[labels.index[is_total]] = True
        found = labels[labels.isin(STATISTICS)]
        statistics[found.index[~found.duplicated(keep=False)]] = True
    records = np.flatnonzero((filled > 1) & ~statistics & ~totals)
    if not len(records):
        return np.zeros(len(filled), bool)
    statistics[records[0] : records[-1]] = False
    return totals | statistics
