"""Columns computed from others, such as a carbon equivalent."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from isoline.data.formula import Formula
from isoline.data.glossary import plain_words
from isoline.data.recipe import Recipe, under
from isoline.data.rules import read_formula
from isoline.data.tables.columns import Column
from isoline.data.tables.following import as_variable
from isoline.data.tables.headers import read_heading
from isoline.data.tables.table import Table
from isoline.data.tables.vocabulary import counted
from isoline.data.units import unit_of
from isoline.errors import BadValueError

# In the recipe's order, so that each formula names only the table's columns and those before it.
Formulas = Mapping[str, Formula]
# A table's own values are rounded, so they may miss the formula's by this share.
_ROUNDING = 0.02


def with_derived(table: Table, recipe: Recipe) -> tuple[Table, Formulas, list[str]]:
    """The table with each derived column added, in place of any that has its name."""
    formulas, notes = dict[str, Formula](), list[str]()
    headings = {header: read_heading(header) for header in recipe.derived}
    taken = {plain_words(heading.name) for heading in headings.values()}
    replaced = {plain_words(c.name): c for c in table.columns if plain_words(c.name) in taken}
    table = replace(table, columns=[column for column in table.columns if column not in replaced.values()])
    for header, heading in headings.items():
        with under(f"derived {header!r}"):
            if not heading.name or heading.name in formulas:
                raise BadValueError("Each derived column needs a name of its own. Rename this one.")
            formula = read_formula(recipe.derived[header], list(map(as_variable, table.columns)))
            values = computed(formula, table)
        old = replaced.get(plain_words(heading.name))
        unit = unit_of(recipe.units.get(heading.name, heading.unit or (old.unit if old else ""))).symbol
        no_words = pd.Series([], pd.Index([], dtype=np.intp), "string")
        column = Column(replace(heading, unit=unit), "number", values, no_words)
        table, formulas[heading.name] = replace(table, columns=[*table.columns, column]), formula
        notes += [f"Computed {heading.name} as {formula.spoken(str)}.", *_remarks(table, column, old, formula)]
    return table, formulas, notes


def computed(formula: Formula, table: Table) -> np.ndarray:
    for source in map(table.exactly, formula.names):
        if source.kind != "number":
            raise BadValueError(f"{source.name} does not hold numbers. Leave it out of the formula.")
        source.vouch(table.rows)
    values = formula.value(lambda name: table.exactly(name).numbers)
    if np.isnan(values).all():
        raise BadValueError(f"{formula.spoken(str)} has no value in any row. Check the formula.")
    return values


def sources_of(name: str, formulas: Formulas) -> list[str]:
    """The table's own columns that a column comes from: itself, unless it is derived."""
    sources: dict[str, list[str]] = {}
    for derived, formula in formulas.items():
        sources[derived] = list(dict.fromkeys(each for part in formula.names for each in sources.get(part, [part])))
    return sources.get(name, [name])


def _remarks(table: Table, column: Column, old: Column | None, formula: Formula) -> list[str]:
    def where(rows: np.ndarray) -> str:
        return f"{counted(int(rows.sum()), 'row')}, starting at row {table.rows[rows][0]}"

    notes = []
    complete = np.all([~np.isnan(table.exactly(name).numbers) for name in formula.names], axis=0)
    if (undefined := complete & np.isnan(column.numbers)).any():
        notes.append(f"{column.name} has no value, as after a division by zero, in {where(undefined)}.")
    if old and (differs := np.abs(old.numbers - column.numbers) > _ROUNDING * np.abs(column.numbers)).any():
        first = f"{old.numbers[differs][0]:.4g} in the table, {column.numbers[differs][0]:.4g} by the formula"
        notes.append(f"That replaces the table's own {old.name}, which disagrees in {where(differs)}: {first}.")
    elif old:
        notes.append(f"That replaces the table's own {old.name}.")
    return notes
