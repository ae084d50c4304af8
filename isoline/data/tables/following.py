"""Following a recipe: finding its columns in a table, and giving them its names, units and exclusions."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from isoline.data.glossary import plain_words
from isoline.data.ledger import Ledger
from isoline.data.recipe import Recipe, nearest, under
from isoline.data.tables.columns import Column, Mask
from isoline.data.tables.headers import matching, tidy
from isoline.data.tables.table import Table
from isoline.data.tables.vocabulary import quoted
from isoline.data.text import counted, some
from isoline.data.units import convertible, find_unit, unit_of
from isoline.data.variables import Variable, find_variable
from isoline.errors import RecipeError, UnknownNameError

# So much of a table's fingerprint ties row numbers to it.
MARK_LENGTH = 12


def as_variable(column: Column) -> Variable:
    """For finding it by name."""
    heading = column.heading
    return Variable(heading.name, heading.unit, 0, 0, heading.header, aliases=(heading.full_name, *column.aliases))


def column_named(table: Table, name: str) -> Column | None:
    """Stricter than `Table.find`: a column that only shares a word with the name may be another one."""
    variables = list(map(as_variable, table.columns))
    found = find_variable(variables, tidy(name))
    return table.columns[variables.index(found)] if found else None


def columns_named(table: Table, key: str, names: Iterable[str]) -> list[Column]:
    columns = []
    for name in names:
        if not (column := column_named(table, name)):
            with under(key):
                raise _missing(table, name)
        columns.append(column)
    return list(dict.fromkeys(columns))


def _missing(table: Table, name: str) -> UnknownNameError:
    names = [column.name for column in table.columns]
    places = matching([column.heading for column in table.columns], name)
    near = names[places[0]] if places else nearest(name, names)
    hint = f"Did you mean {quoted(near)}?" if near else f"Its columns are {some(names)}."
    return UnknownNameError(
        f"{table.name} has no column {quoted(name)}. {hint} Correct the name, or give the new one under [aliases]."
    )


def apply_aliases(table: Table, recipe: Recipe) -> list[str]:
    """A column that goes by one of its aliases gets its name back."""
    notes = []
    for name, aliases in recipe.aliases.items():
        column = column_named(table, name)
        others = list(dict.fromkeys(filter(None, (_spelt(table, alias) for alias in aliases))))
        if column is None and others:
            column = others[0]
            notes.append(f"Took the column {column.name} for {name}.")
            column.heading = replace(column.heading, name=tidy(name), full_name=tidy(name))
        if column is None:
            continue
        if clashes := [other.name for other in others if other is not column]:
            raise RecipeError(f"In aliases: {clashes[0]} is a column of its own, so cannot mean {name}. Remove it.")
        column.aliases = tuple(map(tidy, aliases))
    return notes


def _spelt(table: Table, name: str) -> Column | None:
    words = plain_words(name)
    return next((c for c in table.columns if words in (plain_words(c.name), plain_words(c.heading.header))), None)


def apply_units(table: Table, recipe: Recipe) -> list[str]:
    notes = []
    for name, spelling in recipe.units.items():
        if not (column := column_named(table, name)):
            continue
        unit = unit_of(tidy(spelling)).symbol
        if column.unit and column.unit != unit and convertible(column.unit, unit):
            old, new = unit_of(column.unit), unit_of(unit)
            column.numbers = (column.numbers * old.factor + old.offset - new.offset) / new.factor
            column.is_converted = True
            notes.append(f"Converted {column.name} from {column.unit} to {unit}.")
        elif column.unit != unit and find_unit(column.unit):
            raise RecipeError(
                f"In units: {column.name} is in {column.unit}, which does not convert to {unit or 'a plain number'}. "
                "Correct the recipe or the column's header."
            )
        elif column.unit != unit:
            notes.append(f"Took {column.name} to be in {unit or 'plain numbers'}, as the recipe says.")
        column.heading = replace(column.heading, unit=unit)
    return notes


def excluded_rows(table: Table, ledger: Ledger, recipe: Recipe, fingerprint: str) -> tuple[Mask, list[str]]:
    excluded, notes, mark = np.isin(ledger.rows, recipe.exclude_rows), [], fingerprint[:MARK_LENGTH]
    if recipe.exclude_rows and recipe.rows_of != mark:
        raise RecipeError(
            f"In exclude_rows: row numbers hold for one file only, and rows_of does not match {table.name}. "
            f'Use exclude_heats, or check the numbers against this file and set rows_of = "{mark}".'
        )
    if absent := set(recipe.exclude_rows) - set(ledger.rows[excluded].tolist()):
        raise RecipeError(f"In exclude_rows: row {min(absent)} of {table.name} is not a record. Correct the number.")
    if recipe.exclude_heats:
        if ledger.labels is None:
            raise RecipeError(f'In exclude_heats: no column of {table.name} identifies heats. Name it: heat = "...".')
        places, unknown = _places(ledger.names, recipe.exclude_heats)
        excluded |= np.isin(ledger.labels, places)
        if unknown:
            notes.append(
                f"The recipe excludes {some(list(map(quoted, unknown)))}, but {ledger.label_name} has none such."
            )
    if excluded.any():
        notes.append(f"Excluded {counted(int(excluded.sum()), 'row')}, as the recipe says.")
    return excluded, notes


def _places(names: Sequence[str], wanted: Sequence[str]) -> tuple[list[int], list[str]]:
    """Case does not count. Only if nothing fits exactly, nor does spelling, nor the year of a number used again."""
    places: list[int] = []
    for same, same_wanted in ((str.casefold, str.casefold), (_plain, _plain), (_yearless, _plain)):
        keys = {same_wanted(tidy(name)) for name in wanted}
        found = {place: key for place, name in enumerate(names) if (key := same(name)) in keys} if keys else {}
        places, present = [*places, *found], set(found.values())
        wanted = [name for name in wanted if same_wanted(tidy(name)) not in present]
    return places, list(wanted)


def _plain(name: str) -> str:
    """Without an H or a #, or the leading zeros and thousands marks that Excel changes."""
    return re.sub(r"^(?:[h#][- ]?)?0*(?=\d)|(?<=\d)[,. ](?=\d{3}$)", "", name.casefold())


def _yearless(name: str) -> str:
    return _plain(re.sub(r"/\d{4}$", "", name))
