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
from isoline.data.text import counted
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
        notes.append(f"Computed {heading.name} as {formula.spoken(str)}.")
        notes += [_replacement(table, column, old)] if old else []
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


def _replacement(table: Table, column: Column, old: Column) -> str:
    differs = np.abs(old.numbers - column.numbers) > _ROUNDING * np.abs(column.numbers)
    if not differs.any():
        return f"That replaces the table's own {old.name}."
    return (
        f"That replaces the table's own {old.name}, which disagrees in {counted(int(differs.sum()), 'row')}, starting "
        f"at row {table.rows[differs][0]}: {old.numbers[differs][0]:.4g} in the table, "
        f"{column.numbers[differs][0]:.4g} by the formula."
    )
