"""From a user's table to the arrays that a model is fitted to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from isoline.data.formula import sources_of
from isoline.data.ledger import Ledger
from isoline.data.practice import Practice
from isoline.data.recipe import Recipe
from isoline.data.tables.columns import Codes, Column, Mask
from isoline.data.tables.derived import Formulas, computed, with_derived
from isoline.data.tables.entries import HEAT
from isoline.data.tables.following import (
    MARK_LENGTH,
    apply_aliases,
    apply_units,
    excluded_rows,
)
from isoline.data.tables.grouping import find_groups
from isoline.data.tables.limits import MIN_ROWS
from isoline.data.tables.naming import Names, choose, completed, find_named, listed, start_ledger
from isoline.data.tables.planning import Planner
from isoline.data.tables.roles import role_of
from isoline.data.tables.scales import spans_decades
from isoline.data.tables.slips import Typed, keep_texts, set_slips_aside
from isoline.data.tables.sources import Source, fingerprint_of, read_grid
from isoline.data.tables.table import Table, read_table
from isoline.data.tables.vocabulary import quoted
from isoline.data.text import counted, some
from isoline.data.variables import Array, Variable
from isoline.errors import TableError


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    inputs: tuple[Variable, ...]
    outputs: tuple[Variable, ...]
    # Categories are level indices. NaN marks a missing input, and in `y` a result that was not measured.
    x: Array
    y: Array
    # Rows that belong together share a number. Groups are numbered by first appearance.
    groups: Codes
    # In a mixture, the component that absorbs every change.
    balance: str | None
    # What was read, dropped and assumed. Notes can quote cells.
    notes: tuple[str, ...]
    # The names of the mixture's parts.
    parts: tuple[str, ...] = ()
    # Whether a column says which heat each row is from.
    has_heats: bool = False
    ledger: Ledger | None = None
    practice: Practice = field(default_factory=Practice)
    fingerprint: str = ""
    # The recipe that was given, with the choices that it left open filled in.
    recipe: Recipe = field(default_factory=Recipe)


def prepare(
    source: Source,
    outputs: Names | None = None,
    inputs: Names | None = None,
    group: Names | None = None,
    sheet: str | None = None,
    recipe: Recipe | None = None,
    test_conditions: Sequence[str] = (),
) -> Dataset:
    """Reads a table, and chooses the inputs and groups unless they are named.

    An argument overrides the recipe, but `test_conditions` add to its own, or to those known by name.
    """
    recipe = (recipe or Recipe()).overridden(sheet=sheet)
    asked = {"outputs": listed(outputs), "inputs": listed(inputs), "group": listed(group)}
    wanted = [name for key, names in asked.items() for name in names or getattr(recipe, key)]
    labelling = [*asked["group"], *recipe.group, *listed(recipe.heat or None)]
    table = read_table(read_grid(source, recipe.sheet or sheet, wanted), labelling)
    notes = [f"Read {counted(len(table.rows), 'row')} and {counted(len(table.columns), 'column')}.", *table.notes]
    notes += [*apply_aliases(table, recipe), *apply_units(table, recipe)]
    table, formulas, derived_notes = with_derived(table, recipe)
    # Derived columns may have aliases too.
    notes += [*derived_notes, *apply_aliases(table, recipe)]
    named = find_named(table, recipe, asked, formulas)

    fingerprint = fingerprint_of(source)
    ledger, date_order, date_notes = start_ledger(table, recipe, named)
    excluded, exclusion_notes = excluded_rows(table, ledger, recipe, fingerprint)
    typed: Typed = []
    notes += [*exclusion_notes, *_set_results_aside(table, named.outputs, formulas, typed)]
    measured = np.any([_measured(table, table.exactly(name), ~excluded) for name in named.outputs], axis=0)
    if untested := int(np.sum(~measured & ~excluded)):
        notes.append(f"Dropped {counted(untested, 'row')} with no measured output.")
    # Rows are about to go, and with them the cells that these notes name.
    for column in map(table.exactly, named.outputs):
        notes += column.vouch(table.rows)
        keep_texts(column, table.rows, typed)
    table, rest = table.take(measured), table.take(~measured)

    results, labels = list(map(table.exactly, named.outputs)), list(map(table.exactly, named.group))
    choice = choose(table, named)
    notes += choice.notes
    categories = [column for column in choice.inputs if choice.roles[column] == "category"]
    for column in choice.inputs:
        if column not in categories:
            notes += [*column.vouch(table.rows), *set_slips_aside(column, table.rows, typed)]
    groups, copies, group_notes = find_groups(table, choice, results, labels)

    x = np.empty((len(table.rows), len(choice.inputs)), order="F")
    variables = []
    for place, column in enumerate(choice.inputs):
        x[:, place], levels = _encoded(column) if column in categories else (column.numbers, ())
        # This frees the column's own copy.
        column.numbers = x[:, place]
        variables.append(_variable(column, column.numbers, levels, may_be_log=not levels))
    planner = Planner(table, choice, results, formulas)
    practice = planner.practice(recipe, test_conditions)
    y = np.column_stack([column.numbers for column in results])
    outcomes = tuple(_variable(column, column.numbers) for column in results)
    unfitted = {
        variable.name: np.r_[values[copies], _values(rest.exactly(variable.name), variable)]
        for variable, values in zip((*variables, *outcomes), (*x.T, *y.T), strict=True)
    }
    fitted = np.flatnonzero(measured)
    order = np.r_[fitted[~copies], fitted[copies], np.flatnonzero(~measured)]
    ledger = replace(
        _in_order(ledger, order, [slip for slip in typed if slip.name in unfitted]),
        excluded=tuple(np.flatnonzero(excluded[order]).tolist()),
    )
    if copies.any():
        x, y, groups = x[~copies], y[~copies], pd.factorize(groups[~copies])[0]

    recipe, recipe_notes = completed(recipe, named, table, (*variables, *outcomes), ledger)
    conditions = (*recipe.test_conditions, *test_conditions) if recipe.test_conditions else practice.test_conditions
    recipe = replace(recipe, date_order=recipe.date_order or date_order, rows_of=fingerprint[:MARK_LENGTH])
    return Dataset(
        table.name,
        tuple(variables),
        outcomes,
        x,
        y,
        groups,
        choice.balance,
        (*notes, *recipe_notes, *_input_notes(variables, x), *planner.notes, *date_notes, *group_notes),
        choice.parts,
        any(HEAT.search(c.name) for c in table.columns if c in labels or choice.roles.get(c) in ("lot", "identifier")),
        replace(ledger, unfitted=unfitted),
        practice,
        fingerprint,
        replace(recipe, test_conditions=conditions),
    )


def _set_results_aside(table: Table, outputs: list[str], formulas: Formulas, typed: Typed) -> list[str]:
    """A slip in a result is kept out of whatever is computed from it, too."""
    notes, sources = [], [source for name in outputs for source in sources_of(name, formulas)]
    for column in map(table.exactly, dict.fromkeys(sources)):
        is_result = column.name in outputs or role_of(column) == "result"
        notes += set_slips_aside(column, table.rows, typed, is_result=is_result)
    for name, formula in formulas.items():
        table.exactly(name).numbers = computed(formula, table)
    return notes


def _input_notes(inputs: list[Variable], x: Array) -> Iterator[str]:
    if categories := [variable.name for variable in inputs if variable.levels]:
        yield f"Took the values of {some(categories)} as categories."
    if gaps := [f"{v.name} ({n:,})" for v, n in zip(inputs, np.isnan(x).sum(axis=0), strict=True) if n]:
        yield f"Kept the rows that lack {some(gaps)}."
    if logs := [variable.name for variable in inputs if variable.log]:
        yield f"Put {some(logs)} on a log scale, as the values span decades."


def _in_order(ledger: Ledger, order: Codes, typed: Typed) -> Ledger:
    rows = ledger.rows[order]
    entries = pd.Index(rows).get_indexer(pd.Index([slip.entry for slip in typed])) if typed else rows[:0]
    return replace(
        ledger,
        rows=rows,
        labels=None if ledger.labels is None else ledger.labels[order],
        days=None if ledger.days is None else ledger.days[order],
        slips=tuple(replace(slip, entry=int(entry)) for entry, slip in zip(entries, typed, strict=True)),
    )


def _values(column: Column, variable: Variable) -> Array:
    """Of rows that were not fitted. A category that only they have is missing."""
    if not variable.levels:
        return column.numbers
    places = {level.casefold(): place for place, level in enumerate(variable.levels)}
    return np.array([*(places.get(label.casefold(), np.nan) for label in column.labels()), np.nan])[column.codes]


def _measured(table: Table, output: Column, kept: Mask) -> Mask:
    if output.kind != "number":
        cell = (
            f"{quoted(output.words.iloc[0])} in row {table.rows[output.words.index[0]]}"
            if len(output.words)
            else "none"
        )
        raise TableError(f"{output.name} holds text, such as {cell}. An output must be a column of numbers.")
    measured = kept & ~np.isnan(output.numbers)
    if measured.sum() < MIN_ROWS:
        raise TableError(
            f"{output.name} has {counted(int(measured.sum()), 'value')}. A model needs at least {MIN_ROWS}."
        )
    if not np.ptp(values := output.numbers[measured]):
        raise TableError(f"{output.name} is {values[0]:g} in every row. Choose an output that varies.")
    return measured


def _encoded(column: Column) -> tuple[Array, tuple[str, ...]]:
    levels = column.labels()
    order = pd.Index(levels).argsort()
    return np.append(np.argsort(order), np.nan)[column.codes], tuple(levels[place] for place in order)


def _variable(column: Column, values: Array, levels: tuple[str, ...] = (), *, may_be_log: bool = False) -> Variable:
    low, high, heading = float(np.nanmin(values)), float(np.nanmax(values)), column.heading
    log = may_be_log and spans_decades(values)
    aliases = (heading.full_name,) if heading.full_name not in ("", heading.name) else ()
    # A table of points under the fitted header is taken to be in the model's unit, so that header must say so.
    header = f"{heading.full_name} ({heading.unit})" if column.is_converted else heading.header
    unit = "" if levels else heading.unit
    return Variable(heading.name, unit, low, high, header, levels, log, (*aliases, *column.aliases))
