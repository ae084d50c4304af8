"""A table of points to predict at, bound to a model's inputs by name and put in their units."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from isoline.data.tables import limits
from isoline.data.tables.columns import Column, Mask, read_columns
from isoline.data.tables.headers import Heading, read_heading, tidy
from isoline.data.tables.layout import Grid, no_rows
from isoline.data.tables.roles import role_of
from isoline.data.tables.sources import Source, read_grid
from isoline.data.tables.vocabulary import NO_NUMBER, quoted
from isoline.data.text import some
from isoline.data.units import convert, convertible
from isoline.data.variables import Array, Variable, find_variable
from isoline.errors import TableError, UnknownNameError


@dataclass(frozen=True, eq=False)
class Points:
    # The user's own cells, less the blank rows, and the same as they were read.
    grid: Grid
    columns: list[Column]
    # One column an input, NaN where the table gives no value.
    x: Array
    # The inputs that have a column.
    given: list[Variable]
    # For each row, why it cannot be predicted, or "".
    faults: list[str]
    notes: list[str]


def read_points(
    source: Source, inputs: Sequence[Variable], known: Sequence[Variable] = (), sheet: str | None = None
) -> Points:
    """`known` are variables that need no column but may have one: outputs, a balance, and inputs set elsewhere."""
    grid = read_grid(source, sheet, [variable.name for variable in inputs])
    if not grid.cells:
        raise no_rows(grid.name)
    limits.check_shape(grid.name, len(grid.cells[0]), len(grid.cells), limits.MAX_POINT_CELLS)
    meant = _bind(grid.name, grid.headings, inputs)
    # A header with no unit, or the very header that was fitted, is in the model's own unit.
    as_read = [
        replace(h, unit=meant[place].unit) if place in meant and (not h.unit or h.header == meant[place].header) else h
        for place, h in enumerate(grid.headings)
    ]
    columns = read_columns(grid.name, as_read, list(grid.cells), grid.separator)
    keep: Mask = np.any([cells.notna() & (cells.astype(str).str.strip() != "") for cells in grid.cells], axis=0)
    if not keep.any():
        raise no_rows(grid.name)
    places = [place for place, column in enumerate(columns) if column.heading.header or column.filled.any()]
    columns = [columns[place].take(keep) for place in places]
    headings, cells = [grid.headings[place] for place in places], [grid.cells[place][keep] for place in places]
    rows, notes = cells[0].index, list(grid.notes)

    bound = {variable: columns[places.index(place)] for place, variable in meant.items()}
    notes += _check_strangers(grid.name, [c for c in columns if c not in bound.values()], bound, inputs, known)
    x, faults = np.full((len(rows), len(inputs)), np.nan), [""] * len(rows)
    for variable, column in bound.items():
        values = _levels(column, variable) if variable.levels else _numbers(grid.name, column, variable, notes)
        notes += [] if variable.levels else column.vouch(rows)
        x[:, inputs.index(variable)] = values
        for place in np.flatnonzero(np.isnan(values) & column.filled):
            cell = tidy(cells[columns.index(column)].iloc[place])
            if variable.levels:
                faults[place] = f"unknown {variable.name} {quoted(cell)}"
            elif cell.casefold() not in NO_NUMBER:
                faults[place] = f"{variable.name} {quoted(cell)} is not a usable number"
    for place in np.flatnonzero(np.isnan(x).all(axis=1)):
        faults[place] = faults[place] or "no input is given"
    return Points(Grid(grid.name, headings, cells, separator=grid.separator), columns, x, list(bound), faults, notes)


def _meant(heading: Heading, variables: Sequence[Variable]) -> Variable | None:
    numbered = [heading.name] if " #" in heading.name else []
    names = (*numbered, heading.header, heading.full_name, heading.name, read_heading(heading.header).name)
    return next(filter(None, (find_variable(variables, name) for name in names if name)), None)


def _bind(name: str, headings: list[Heading], inputs: Sequence[Variable]) -> dict[int, Variable]:
    """Each input that has a column, under that column's place."""
    meanings, bound = [_meant(heading, inputs) for heading in headings], {}
    for variable in inputs:
        fitting = [place for place, meaning in enumerate(meanings) if meaning is variable]
        # "Time (h) of ageing" was the input, and "Time (h) of soaking" only looks like it.
        exact = [place for place in fitting if headings[place].header == variable.header]
        if len(exact or fitting) > 1:
            names = some([headings[place].header for place in fitting])
            raise TableError(f"{name} gives {variable.name} more than once, as {names}. Keep one.")
        if fitting:
            bound[(exact or fitting)[0]] = variable
    if not bound:
        names = some([variable.name for variable in inputs])
        raise TableError(f"No column of {name} is named after an input. The model takes {names}.")
    return bound


def _check_strangers(
    name: str,
    others: list[Column],
    bound: dict[Variable, Column],
    inputs: Sequence[Variable],
    known: Sequence[Variable],
) -> list[str]:
    """While an input has no column, a setting that the model does not know may be that input, misspelt."""
    strangers = [c.name for c in others if role_of(c) in ("setting", "category") and not _meant(c.heading, known)]
    numeric = [c.name for c in others if c.name in strangers and c.kind == "number" and c.filled.any()]
    absent = [variable for variable in inputs if variable not in bound and variable not in known]
    suspects = strangers if any(variable.levels for variable in absent) else numeric
    if absent and suspects:
        raise TableError(
            f"In {name}, {suspects[0]} is not an input, and no column gives {some([v.name for v in absent])}. "
            "Rename the column, or give the missing inputs with --at."
        )
    return [f"The model takes no account of {some(numeric)}."] if numeric else []


def _numbers(name: str, column: Column, variable: Variable, notes: list[str]) -> Array:
    if column.kind != "number":
        cell = quoted(column.words.iloc[0])
        raise TableError(
            f"In {name}, {column.name} holds text such as {cell}. Give it numbers, such as {variable.low:g}."
        )
    if column.unit == variable.unit:
        return column.numbers
    if not convertible(column.unit, variable.unit):
        own = variable.unit or "plain numbers, as in the table that it was fitted to"
        raise TableError(
            f"In {name}, {column.name} is in {column.unit}, which cannot be converted. The model takes {own}."
        )
    if convert(1.0, column.unit, variable.unit) != 1:
        notes.append(f"Converted {column.name} from {column.unit} to {variable.unit}.")
    return np.array([convert(value, column.unit, variable.unit) for value in column.numbers])


def _levels(column: Column, variable: Variable) -> Array:
    def place(label: str) -> float:
        try:
            return variable.encode(label)
        except UnknownNameError:
            return np.nan

    return np.array([*map(place, column.labels()), np.nan])[column.codes]
