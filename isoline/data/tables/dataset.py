"""From a user's table to the arrays that a model is fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from isoline.data.ledger import Ledger, Slip
from isoline.data.tables.columns import Codes, Column, Mask
from isoline.data.tables.entries import HEAT, label_column, with_dates, with_labels
from isoline.data.tables.groups import MIN_GROUPS, Tie, count, join, same_label, same_values
from isoline.data.tables.inputs import Choice, choose_inputs
from isoline.data.tables.limits import MIN_ROWS
from isoline.data.tables.roles import role_of
from isoline.data.tables.scales import spans_decades
from isoline.data.tables.slips import Typed, set_slips_aside
from isoline.data.tables.sources import Source, read_grid
from isoline.data.tables.table import Table, read_table
from isoline.data.tables.vocabulary import counted, quoted, some
from isoline.data.variables import Array, Variable
from isoline.errors import TableError

Names = str | Sequence[str]
_RUNS_PER_SETTING = 5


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


def prepare(
    source: Source, outputs: Names, inputs: Names | None = None, group: Names | None = None, sheet: str | None = None
) -> Dataset:
    """Reads a table, and chooses the inputs and groups unless they are named."""
    output_names, input_names, group_names = _listed(outputs), _listed(inputs), _listed(group)
    table = read_table(read_grid(source, sheet, [*output_names, *input_names, *group_names]), group_names)
    notes = [f"Read {counted(len(table.rows), 'row')} and {counted(len(table.columns), 'column')}.", *table.notes]
    if not output_names:
        raise TableError(f"Name an output. The columns of {table.name} are {some([c.name for c in table.columns])}.")

    roles = {column: role_of(column) for column in table.columns}
    dates = [column for column, role in roles.items() if role == "date"]
    ledger, date_notes = with_dates(Ledger(table.rows.to_numpy(np.intp)), table, dates, "", asked=False)
    if heat := label_column(roles, _find_all(table, group_names)):
        ledger = with_labels(ledger, heat)
    del roles, dates, heat
    typed: Typed = []
    for output in _find_all(table, output_names):
        notes += set_slips_aside(output, table.rows, typed, is_result=True)
    measured = np.any([_measured(table, table.find(name)) for name in output_names], axis=0)
    if not measured.all():
        notes.append(f"Dropped {counted(int(np.sum(~measured)), 'row')} with no measured output.")
    table, rest = table.take(measured), table.take(~measured)

    results, asked, labels = (_find_all(table, names) for names in (output_names, input_names, group_names))
    choice = choose_inputs(table, results, asked, labels)
    notes += choice.notes
    categories = [column for column in choice.inputs if choice.roles[column] == "category"]
    for column in (*choice.inputs, *results):
        notes += [] if column in categories else column.vouch(table.rows)
    for column in choice.inputs:
        notes += [] if column in categories else set_slips_aside(column, table.rows, typed)
    groups, copies, group_notes = _find_groups(table, choice, results, labels)

    x = np.empty((len(table.rows), len(choice.inputs)), order="F")
    variables = []
    for place, column in enumerate(choice.inputs):
        x[:, place], levels = _encoded(column) if column in categories else (column.numbers, ())
        # This frees the column's own copy.
        column.numbers = x[:, place]
        variables.append(_variable(column, column.numbers, levels, may_be_log=not levels))
    y = np.column_stack([column.numbers for column in results])
    outcomes = tuple(_variable(column, column.numbers) for column in results)
    unfitted = {
        variable.name: np.r_[values[copies], _values(rest.find(variable.name), variable)]
        for variable, values in zip((*variables, *outcomes), (*x.T, *y.T), strict=True)
    }
    fitted = np.flatnonzero(measured)
    ledger = _in_order(ledger, np.r_[fitted[~copies], fitted[copies], np.flatnonzero(~measured)], typed)
    if copies.any():
        x, y, groups = x[~copies], y[~copies], pd.factorize(groups[~copies])[0]
    if categories:
        notes.append(f"Took the values of {some([column.name for column in categories])} as categories.")
    if gaps := [f"{v.name} ({n:,})" for v, n in zip(variables, np.isnan(x).sum(axis=0), strict=True) if n]:
        notes.append(f"Kept the rows that lack {some(gaps)}.")
    if logs := [variable.name for variable in variables if variable.log]:
        notes.append(f"Put {some(logs)} on a log scale, as the values span decades.")
    return Dataset(
        table.name,
        tuple(variables),
        outcomes,
        x,
        y,
        groups,
        choice.balance,
        (*notes, *date_notes, *group_notes),
        choice.parts,
        any(HEAT.search(c.name) for c in table.columns if c in labels or choice.roles.get(c) in ("lot", "identifier")),
        replace(ledger, unfitted=unfitted),
    )


def _in_order(ledger: Ledger, order: Codes, typed: Typed) -> Ledger:
    rows = ledger.rows[order]
    entries = pd.Index(rows).get_indexer(pd.Index([row for row, _, _ in typed])) if typed else []
    return replace(
        ledger,
        rows=rows,
        labels=None if ledger.labels is None else ledger.labels[order],
        days=None if ledger.days is None else ledger.days[order],
        slips=tuple(Slip(int(entry), name, value) for entry, (_, name, value) in zip(entries, typed, strict=True)),
    )


def _values(column: Column, variable: Variable) -> Array:
    """Of rows that were not fitted. A category that only they have is missing."""
    if not variable.levels:
        return column.numbers
    places = {level.casefold(): place for place, level in enumerate(variable.levels)}
    return np.array([*(places.get(label.casefold(), np.nan) for label in column.labels()), np.nan])[column.codes]


def _listed(names: Names | None) -> list[str]:
    return [] if names is None else [names] if isinstance(names, str) else [str(name) for name in names]


def _find_all(table: Table, names: list[str]) -> list[Column]:
    return list(dict.fromkeys(map(table.find, names)))


def _measured(table: Table, output: Column) -> Mask:
    if output.kind != "number":
        cell = (
            f"{quoted(output.words.iloc[0])} in row {table.rows[output.words.index[0]]}"
            if len(output.words)
            else "none"
        )
        raise TableError(f"{output.name} holds text, such as {cell}. An output must be a column of numbers.")
    measured = ~np.isnan(output.numbers)
    if measured.sum() < MIN_ROWS:
        raise TableError(
            f"{output.name} has {counted(int(measured.sum()), 'value')}. A model needs at least {MIN_ROWS}."
        )
    if np.nanmin(output.numbers) == np.nanmax(output.numbers):
        raise TableError(f"{output.name} is {np.nanmin(output.numbers):g} in every row. Choose an output that varies.")
    return measured


def _encoded(column: Column) -> tuple[Array, tuple[str, ...]]:
    levels = column.labels()
    order = pd.Index(levels).argsort()
    return np.append(np.argsort(order), np.nan)[column.codes], tuple(levels[place] for place in order)


def _variable(column: Column, values: Array, levels: tuple[str, ...] = (), *, may_be_log: bool = False) -> Variable:
    low, high, heading = float(np.nanmin(values)), float(np.nanmax(values)), column.heading
    log = may_be_log and spans_decades(values)
    aliases = (heading.full_name,) if heading.full_name not in ("", heading.name) else ()
    return Variable(heading.name, "" if levels else heading.unit, low, high, heading.header, levels, log, aliases)


def _find_groups(
    table: Table, choice: Choice, outputs: list[Column], labels: list[Column]
) -> tuple[Codes, Mask, list[str]]:
    """The groups, the copied rows that must go because they would link too many groups, and what to say of both."""

    def having(*roles: str) -> list[Column]:
        return [column for column, role in choice.roles.items() if role in roles and column not in outputs]

    def labelled(columns: list[Column], fewest: int) -> Tie:
        return Tie(f"the same {some([column.name for column in columns])}", same_label(columns), fewest)

    asked = [labelled(labels, fewest=0)] if labels else []
    if asked and count(asked[0].codes) < 2:
        raise TableError(f"Every row has {asked[0].reason}, so no group can be held out. Choose another --group.")
    lots = [labelled([column], MIN_GROUPS) for column in having("lot")]
    settings = Tie("the same inputs", same_values(having("setting", "category")))
    # One test, entered under two series or grades, is still one test.
    repeats = Tie("the same numbers", same_values([*(having("setting") or having("category")), *outputs]))
    samples = [labelled([column], 2 * MIN_GROUPS) for column in having("identifier")]
    material = [choice.material] if choice.material else []
    rows = len(table.rows)
    groups, used, passed = join(rows, [*asked, *lots, *material, settings, repeats, *samples])

    notes = ["Each row counts as an independent record. If some share a heat or mix, name its column with --group."]
    if used:
        reasons = " or ".join(tie.reason for tie in used)
        notes = [f"Rows with {reasons} stay together in validation: {counted(count(groups), 'group')}."]
    elif asked:
        notes = [f"No two rows have {asked[0].reason}, so each counts as an independent record."]
    notes += [
        f"Grouping rows with {tie.reason} would leave too few groups, so the error may be larger on new material."
        for tie in passed
        if tie in (*lots, *material)
    ]
    copies = np.zeros(rows, bool)
    # Where a few settings are run again and again, equal readings are coincidences and not copies.
    if repeats in passed and count(settings.codes) > rows / _RUNS_PER_SETTING:
        copies = groups != groups[np.unique(repeats.codes, return_index=True)[1]][repeats.codes]
        notes.append(f"Dropped {counted(int(copies.sum()), 'row')} copied from other groups.")
    return groups, copies, notes
