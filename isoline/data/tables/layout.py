"""Finding the header among a sheet's first rows, below any titles and above any row of units."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from isoline.data.glossary import element_named
from isoline.data.tables.headers import Heading, known_unit, read_heading, read_headings, tidy
from isoline.data.tables.numerals import is_date, read_numeral
from isoline.data.tables.vocabulary import NO_NUMBER
from isoline.data.text import counted
from isoline.errors import TableError

_UNIT_SHAPE = re.compile(r"[(\[].*[)\]]|[a-zµ]{1,3}[23²³]?/\w{1,4}|(at|vol|mol)\.? ?%")


@dataclass(frozen=True, eq=False)
class Grid:
    """The cells under each heading, as the file holds them. Each series is indexed by the file's row numbers."""

    name: str
    headings: list[Heading]
    cells: list[pd.Series]
    notes: list[str] = field(default_factory=list)
    # Of a text file with several columns.
    separator: str | None = None


@dataclass(frozen=True)
class Layout:
    headings: list[Heading]
    # The places of the header and of the first row of data.
    header: int
    start: int
    notes: list[str]


@dataclass(frozen=True)
class _Row:
    place: int
    cells: list[str]
    numbers: frozenset[int]
    words: frozenset[int]

    @property
    def filled(self) -> set[int]:
        return {column for column, cell in enumerate(self.cells) if cell}


def no_rows(name: str) -> TableError:
    return TableError(f"{name} has no rows of data. It needs a row of column names with values below it.")


def find_layout(name: str, head: Sequence[Sequence[object]]) -> Layout:
    """`head` is the first rows, all of one length."""
    rows = [row for place, cells in enumerate(head) if (row := _classify(place, cells)).filled]
    if len(rows) < 2:
        raise no_rows(name)
    numeric = _numeric_columns(rows)
    at = _header_at(name, rows, numeric) if numeric else 0
    header = last = rows[at]
    names, units = [cell.lstrip("# ") or cell for cell in header.cells], [""] * len(header.cells)
    band = rows[at - 1] if at and _is_band(rows[at - 1], header) else None
    titles = at - (band is not None)
    notes = [f"Skipped {counted(titles, 'row')} above the header, which is row {header.place + 1}."] if titles else []
    for row in rows[at + 1 : at + 3]:
        if _is_units(row, header):
            last, units = row, row.cells
            notes.append(f"Took units from row {row.place + 1}.")
            break
        if not (numeric and _is_continuation(row, header, numeric)):
            break
        last, names = row, [f"{name} {rest}".strip() for name, rest in zip(names, row.cells, strict=True)]
    headings = _under_band(band.cells, names, units) if band else read_headings(names, units)
    return Layout(headings, header.place, last.place + 1, notes)


def _classify(place: int, row: Sequence[object]) -> _Row:
    cells = ["" if cell is None else tidy(cell) for cell in row]
    numbers = {column for column, cell in enumerate(cells) if cell and read_numeral(cell)}
    words = {column for column, cell in enumerate(cells) if cell == "x" or cell.casefold() not in NO_NUMBER}
    return _Row(place, cells, frozenset(numbers), frozenset(c for c in words - numbers if not is_date(cells[c])))


def _numeric_columns(rows: list[_Row]) -> frozenset[int]:
    with_numbers = [row for row in rows if row.numbers]
    lower = with_numbers[len(with_numbers) // 2 :]
    return frozenset(
        column
        for column in range(len(rows[0].cells))
        if sum(column in row.numbers for row in lower) > sum(column in row.words for row in lower)
    )


def _header_at(name: str, rows: list[_Row], numeric: frozenset[int]) -> int:
    """The header is the row that names most of the columns of numbers, and stands closest above the first of them."""

    def names_columns(row: _Row) -> bool:
        return len(row.words & numeric) > len(row.numbers & numeric) and 2 * len(row.filled & numeric) >= len(numeric)

    def is_data(row: _Row) -> bool:
        return 2 * len(row.numbers & numeric) > len(numeric) and not row.words & numeric

    def belongs_under(row: _Row, header: _Row) -> bool:
        """Units, the rest of the names, or a record that says "pending" throughout."""
        words = [row.cells[column] for column in row.words & numeric]
        is_record = numeric <= header.words and len(set(words)) < len(words) and len(header.words) > 2
        is_record = is_record and len({header.cells[column] for column in numeric}) == len(numeric)
        return _is_units(row, header) or _is_continuation(row, header, numeric) or is_record

    best = None
    for at, row in enumerate(rows[:-1]):
        if best is not None and is_data(row) and len(row.filled) > 2:
            break
        if not names_columns(row) or (best is not None and at - best <= 2 and belongs_under(row, rows[best])):
            continue
        # Past the first numbers, only a fuller row of names shows that those were still part of the titles.
        passed_data = best is not None and any(map(is_data, rows[best:at]))
        if best is None or len(row.filled & numeric) >= len(rows[best].filled & numeric) + passed_data:
            best = at
    if best is None or sum(is_data(row) and row.filled >= rows[best].filled for row in rows[:best]) > 1:
        raise TableError(
            f"{name} has no header: no row of names stands above its numbers. Add a row that names each column."
        )
    return best


def _is_units(row: _Row, header: _Row) -> bool:
    cells = [row.cells[column] for column in row.words]
    # C, S, W and H are elements more often than they are units.
    units = [cell for cell in cells if (known_unit(cell) and not element_named(cell)) or _UNIT_SHAPE.fullmatch(cell)]
    has_values = any(row.cells[column] != "1" for column in row.numbers)
    is_named = len(row.words - header.filled) <= 1
    return bool(units) and 3 * len(units) >= len(cells) and is_named and not has_values


def _is_continuation(row: _Row, header: _Row, numeric: frozenset[int]) -> bool:
    """Names wrapped on to a second row: "Yield" above "strength"."""
    cells = [row.cells[column] for column in row.filled]
    is_lower = all(cell[0].islower() for cell in cells) and len(set(cells)) == len(cells)
    is_capitalised = all(header.cells[column][:1].isupper() for column in row.filled | numeric)
    return is_lower and is_capitalised and not row.numbers and len(header.words) > 2 and bool(row.words & numeric)


def _is_band(row: _Row, header: _Row) -> bool:
    """A row of merged cells over the header, such as "Composition (wt%)" over the elements."""
    is_title = row.filled == {min(header.filled)} and not known_unit(read_heading(row.cells[min(row.filled)]).unit)
    is_property = row.cells[min(row.filled)].endswith(":") or row.cells[min(row.filled)].startswith("#")
    return row.place == header.place - 1 and not (row.numbers or is_title or is_property)


def _under_band(band: list[str], names: list[str], units: list[str]) -> list[Heading]:
    """A band lends its words to columns with no name or with the same name, and its unit to the elements under it."""
    spans = pd.Series([cell or None for cell in band], dtype=object).ffill().tolist()
    full = [
        f"{span} {name}" if name and isinstance(span, str) and names.count(name) > 1 else name or own
        for own, span, name in zip(band, spans, names, strict=True)
    ]
    return [
        replace(heading, unit=unit)
        if not heading.unit
        and element_named(heading.name)
        and (unit := read_heading(str(span)).unit) in ("%", "wt%", "ppm")
        else heading
        for heading, span in zip(read_headings(full, units), spans, strict=True)
    ]
