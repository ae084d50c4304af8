"""A column's cells as numbers, labels or dates."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Number
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from isoline.data.glossary import element_named, plain_words
from isoline.data.tables.headers import Heading, tidy
from isoline.data.tables.numerals import DOUBTFUL, PLAIN, Numeral, Percent, is_date, read_numeral
from isoline.data.tables.vocabulary import AMOUNTS, BLANK, NO_NUMBER, ROOM_TEMPERATURE, SENTINELS, quoted
from isoline.data.text import counted
from isoline.data.units import convert, convertible, find_unit
from isoline.data.variables import Array
from isoline.errors import TableError

Mask = NDArray[np.bool_]
Codes = NDArray[np.intp]
# With at least this share of numbers a column is read as numbers, until its table's footnotes have been set aside.
_NUMERIC_SHARE = 0.2
# Squares of anything larger overflow, and nothing measured is so large.
_LARGEST = 1e100
_ROOM = Numeral(20.0, unit="°C")
_NOT_PLAIN = (bool, complex, Percent, np.timedelta64)


@dataclass(eq=False)
class Column:
    heading: Heading
    kind: Literal["number", "text", "date"]
    # NaN where a cell holds no number.
    numbers: Array
    # The cells that are neither blank nor plain numbers, indexed by their place.
    words: pd.Series
    # What was assumed. It is told only if the column is used.
    notes: list[str] = field(default_factory=list)
    # The places of cells that hold something, but not a number that can be used.
    unreadable: Codes = field(default_factory=lambda: np.empty(0, np.intp))
    # Why the numbers cannot be trusted. It stops the work only if the column is used.
    doubt: str = ""
    # The mark that its numbers show for decimals, if they show just one.
    decimal_mark: str = ""
    # The cells as the file holds them, kept only where they may be labels: 00417 is not 417.
    cells: pd.Series | None = None
    # Other names that a recipe gives it.
    aliases: tuple[str, ...] = ()
    # A recipe has put it in another unit than its header gives.
    is_converted: bool = False

    @property
    def name(self) -> str:
        return self.heading.name

    @property
    def unit(self) -> str:
        return self.heading.unit

    @property
    def filled(self) -> Mask:
        filled = ~np.isnan(self.numbers)
        filled[self.words.index] = True
        return filled

    @property
    def element(self) -> str | None:
        return element_named(" ".join(word for word in plain_words(self.name).split() if word not in AMOUNTS))

    @property
    def is_quantity(self) -> bool:
        """Whether the header promises numbers."""
        return bool(find_unit(self.unit) or self.element)

    def vouch(self, rows: pd.Index) -> list[str]:
        """Called on a column whose numbers are to be used: what was assumed about them."""
        if self.doubt:
            raise TableError(self.doubt)
        if not len(self.unreadable):
            return self.notes
        return [*self.notes, f"Found no usable number in {_example(self, self.unreadable, rows)}."]

    def take(self, keep: Mask) -> "Column":
        places = np.cumsum(keep) - 1
        words = self.words[keep[self.words.index]]
        return replace(
            self,
            numbers=self.numbers[keep],
            words=words.set_axis(places[words.index]),
            unreadable=places[self.unreadable[keep[self.unreadable]]],
            cells=None if self.cells is None else self.cells[keep],
        )

    def rewrite(self, labels: pd.Series) -> None:
        """Gives it other labels, one for each row."""
        self.words = labels.dropna()
        vars(self).pop("codes", None)

    @cached_property
    def codes(self) -> Codes:
        """Equal for equal cells, and -1 for a blank. Case and spacing make no difference."""
        numbers = self.numbers.copy()
        numbers[self.words.index] = np.nan
        codes, values = pd.factorize(numbers)
        places, distinct = pd.factorize(self.words)
        spellings = distinct.str.lower().str.replace("[\\s\u00a0]+", " ", regex=True)
        codes[self.words.index] = len(values) + pd.factorize(spellings)[0][places]
        return codes

    def labels(self) -> list[str]:
        """The first spelling of each code."""
        distinct, firsts = np.unique(self.codes, return_index=True)
        firsts = firsts[distinct >= 0]
        cells = zip(self.words.reindex(firsts).fillna("").tolist(), self.numbers[firsts].tolist(), strict=True)
        return [tidy(word) if word else f"{number:.15g}" for word, number in cells]


@dataclass(eq=False)
class _Reading:
    """A column whose doubtful numbers, such as 1,234, wait for the evidence of the others."""

    column: Column
    # The decimal marks that its other numbers show.
    marks: set[str] = field(default_factory=set)
    # For each doubtful mark, the cells that have it and the first of them in words.
    doubtful: dict[str, tuple[Mask, str]] = field(default_factory=dict)
    # The numbers that came with more than digits, and each of `column.words`' place in that list.
    numerals: list[Numeral | None] = field(default_factory=list)
    codes: Codes = field(default_factory=lambda: np.empty(0, np.intp))


def read_columns(name: str, headings: Sequence[Heading], cells: list[pd.Series], separator: str | None) -> list[Column]:
    """Empties `cells` as it goes, so that a large table is never held twice."""
    rows = cells[0].index if cells else pd.RangeIndex(0)
    readings = []
    for heading in headings:
        readings.append(_read(heading, cells.pop(0)))
        pa.default_memory_pool().release_unused()
    numeric = [reading for reading in readings if reading.column.kind == "number"]
    marks = {mark for reading in numeric for mark in reading.marks}
    for reading in numeric:
        _settle_marks(name, reading, marks, separator)
        _apply_units(reading, rows)
        _apply_forms(reading, rows)
        _drop_non_readings(reading.column)
    return [reading.column for reading in readings]


def _separate(cells: pd.Series) -> tuple[Array, pa.ChunkedArray | None]:
    """The cells stored as numbers, and the text of the others."""
    if cells.dtype.kind in "fiu":
        # By way of text, a 32-bit 0.1 stays 0.1.
        exact = cells.astype(str) if cells.dtype == np.float32 else cells
        return np.array(exact.astype("float64"), np.float64), None
    numbers = np.full(len(cells), np.nan)
    if not isinstance(cells.dtype, pd.StringDtype):
        values = cells.to_numpy(dtype=object)
        stored = np.array([isinstance(v, Number) and not isinstance(v, _NOT_PLAIN) for v in values], dtype=bool)
        numbers[stored] = values[stored]
        absent = stored | pd.isna(values)
        cells = pd.Series(
            [None if skip else _as_text(v) for v, skip in zip(values, absent, strict=True)], dtype="string"
        )
    text = pa.array(cells, from_pandas=True)
    return numbers, pc.utf8_trim_whitespace(pc.fill_null(text.cast(pa.large_string()), ""))


def _as_text(value: object) -> str:
    return f"{value.total_seconds():.15g} s" if isinstance(value, datetime.timedelta) else str(value)


def _mask(flags: pa.ChunkedArray) -> Mask:
    return np.array(flags, dtype=bool)


def _read(heading: Heading, cells: pd.Series) -> _Reading:
    numbers, text = _separate(cells)
    reading = _Reading(Column(heading, "number", numbers, pd.Series([], pd.Index([], dtype=np.intp), "string")))
    if text is None:
        return reading
    plain = _mask(pc.match_substring_regex(text, PLAIN))
    numbers[plain] = pc.replace_substring(text.filter(plain), ",", ".").cast(pa.float64())
    others = pd.Series(text.filter(~plain), np.flatnonzero(~plain), "string[pyarrow]")
    words = reading.column.words = others[~others.str.lower().isin(BLANK)]
    _read_words(reading)
    if reading.column.kind != "number":
        return reading
    doubtful = _mask(pc.match_substring_regex(text, DOUBTFUL))
    doubtful[words.index] = np.array([bool(n and n.doubtful) for n in reading.numerals], bool)[reading.codes]
    # No alloy holds a thousand per cent of anything.
    doubtful &= not (heading.unit == "wt%" or (heading.unit == "%" and reading.column.element))
    for mark in ".,":
        marked = plain & _mask(pc.match_substring(text, mark))
        marked[words.index] = np.array([bool(n and n.mark == mark) for n in reading.numerals], bool)[reading.codes]
        if (marked & ~doubtful).any():
            reading.marks.add(mark)
        if (unsure := marked & doubtful).any():
            first = int(unsure.argmax())
            reading.doubtful[mark] = unsure, f"{quoted(text[first].as_py())} in row {cells.index[first]}"
    return reading


def _read_words(reading: _Reading) -> None:
    """Reads the cells that are more than digits, and so decides the column's kind."""
    column = reading.column
    telling = column.words[~column.words.str.lower().isin(NO_NUMBER)]
    plain_count = int(np.sum(~np.isnan(column.numbers)))
    sample = telling.iloc[:: max(1, len(telling) // 1000)].tolist()
    readable = np.mean([read_numeral(word) is not None for word in sample]) if sample else 0.0
    number_count = plain_count + readable * len(telling)
    fewest = 0 if column.is_quantity else _NUMERIC_SHARE * (plain_count + len(telling))
    if len(column.words) and number_count <= fewest:
        column.kind = "date" if 2 * sum(map(is_date, sample)) > len(sample) else "text"
        return
    reading.codes, distinct = pd.factorize(column.words)
    is_room = distinct.str.lower().isin(ROOM_TEMPERATURE) & convertible(column.unit, _ROOM.unit)
    reading.numerals = [_ROOM if room else read_numeral(word) for word, room in zip(distinct, is_room, strict=True)]
    if is_room.any():
        column.notes.append(f"Took {quoted(distinct[is_room][0])} in {column.name} as {_ROOM.value:g} {_ROOM.unit}.")
    values = np.array([numeral.value if numeral else np.nan for numeral in reading.numerals])
    column.numbers[column.words.index] = values[reading.codes]
    column.unreadable = telling.index.to_numpy()[np.isnan(column.numbers[telling.index])]


def _settle_marks(name: str, reading: _Reading, table_marks: set[str], separator: str | None) -> None:
    column = reading.column
    column.decimal_mark = next(iter(reading.marks)) if len(reading.marks) == 1 else ""
    for mark, (cells, example) in reading.doubtful.items():
        marks = reading.marks or table_marks
        # Where commas separate the cells, or cells have types, a point is a decimal point unless shown otherwise.
        if mark == "." and separator in (",", None) and marks != {","}:
            continue
        if len(marks) != 1:
            column.doubt = (
                f"In {name}, {column.name} has {example}, where {mark!r} could mark decimals or thousands. "
                "Save the table as xlsx with numbers as numbers, or write that value with no thousands mark "
                "or with a fourth decimal."
            )
        elif mark not in marks:
            column.numbers[cells] = np.round(column.numbers[cells] * 1000, 1)
            column.notes.append(f"In {column.name}, read {mark!r} as setting off thousands, as in {example}.")


def _places(reading: _Reading, chosen: list[bool]) -> Codes:
    return np.asarray(reading.column.words.index[np.array(chosen, dtype=bool)[reading.codes]])


def _example(column: Column, places: Codes, rows: pd.Index) -> str:
    cell = column.words[places[0]]
    return f"{counted(len(places), 'cell')} of {column.name} ({quoted(cell)} in row {rows[places[0]]})"


def _give_up(column: Column, places: Codes) -> None:
    column.numbers[places] = np.nan
    column.unreadable = np.union1d(column.unreadable, places)


def _apply_units(reading: _Reading, rows: pd.Index) -> None:
    """Units typed into cells are converted to the header's, or become the column's."""
    column = reading.column
    bare = np.delete(column.numbers, _places(reading, [bool(n and n.unit) for n in reading.numerals]))
    for unit in dict.fromkeys(numeral.unit for numeral in reading.numerals if numeral and numeral.unit):
        places = _places(reading, [bool(n and n.unit == unit) for n in reading.numerals])
        if not column.unit and _are_alike(column.numbers[places], bare[~np.isnan(bare)]):
            column.heading = replace(column.heading, unit=unit)
        if not convertible(unit, column.unit):
            _give_up(column, places)
        elif unit != column.unit:
            column.numbers[places] = [convert(value, unit, column.unit) for value in column.numbers[places]]
            column.notes.append(f"Converted {_example(column, places, rows)} to {column.unit}.")


def _are_alike(typed: Array, bare: Array) -> bool:
    """ "450 MPa" among bare numbers near 450 tells their unit; "50 ppm" among numbers near 0.005 does not."""
    return not bare.any() or bool(0.2 <= np.abs(typed).mean() / np.abs(bare).mean() <= 5)


def _apply_forms(reading: _Reading, rows: pd.Index) -> None:
    column = reading.column
    # Half the limit is the custom for a trace that an analysis cannot detect. It would be wrong for "<200 HV".
    is_content = column.element is not None or column.unit in ("wt%", "ppm")
    for form in ("below", "above", "range"):
        places = _places(reading, [bool(n and n.form == form) for n in reading.numerals])
        if not len(places):
            continue
        if form == "range":
            column.notes.append(f"Took the middle of the range in {_example(column, places, rows)}.")
        elif form == "below" and is_content:
            column.numbers[places] /= 2
            column.notes.append(f"Took half the detection limit in {_example(column, places, rows)}.")
        else:
            _give_up(column, places)


def _drop_non_readings(column: Column) -> None:
    sentinel = np.isin(column.numbers, SENTINELS)
    is_sentinel = sentinel if sentinel.any() and not (column.numbers[~sentinel] < -500).any() else False
    places = np.flatnonzero((np.abs(column.numbers) > _LARGEST) | is_sentinel)
    if len(places):
        shown = pd.Series(column.numbers[places], places).astype("string").str.removesuffix(".0")
        column.words = column.words.combine_first(shown)
        _give_up(column, places)
