"""The columns that a caller or a recipe names, and the recipe that names them all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from isoline.data.formula import sources_of
from isoline.data.ledger import Ledger
from isoline.data.recipe import Recipe
from isoline.data.tables.columns import Column
from isoline.data.tables.derived import Formulas
from isoline.data.tables.entries import carried_down, label_column, with_dates, with_labels, with_reuse_told_apart
from isoline.data.tables.following import column_named, columns_named
from isoline.data.tables.inputs import Choice, choose_inputs
from isoline.data.tables.roles import Role, role_of
from isoline.data.tables.table import Table
from isoline.data.text import some
from isoline.data.variables import Variable
from isoline.errors import RecipeError, TableError

Names = str | Sequence[str]


@dataclass(frozen=True)
class Named:
    """The columns that the caller or the recipe named, by their exact names."""

    outputs: list[str]
    inputs: list[str]
    group: list[str]
    ignored: list[str]
    heat: list[str]
    date: list[str]
    derived: list[str]
    # The roles that the caller named, over the recipe.
    overridden: list[str]


def listed(names: Names | None) -> list[str]:
    return [] if names is None else [names] if isinstance(names, str) else [str(name) for name in names]


def find_named(table: Table, recipe: Recipe, asked: dict[str, list[str]], formulas: Formulas) -> Named:
    def found(key: str) -> list[str]:
        """An argument may name a column loosely, as the person who typed it is there to read the notes."""
        if asked.get(key):
            return list(dict.fromkeys(table.find(text).name for text in asked[key]))
        names = listed(getattr(recipe, key) or None)
        # Where the inputs are listed, an ignored column that has gone is no loss.
        if key == "ignored" and (recipe.inputs or asked["inputs"]):
            names = [name for name in names if column_named(table, name)]
        return [column.name for column in columns_named(table, key, names)]

    roles = {key: found(key) for key in ("outputs", "inputs", "group", "ignored", "heat", "date")}
    named = Named(**roles, derived=list(formulas), overridden=[key for key, names in asked.items() if names])
    for key in ("units", "aliases"):
        columns_named(table, key, getattr(recipe, key))
    if not named.outputs:
        raise TableError(f"Name an output. The columns of {table.name} are {some([c.name for c in table.columns])}.")
    if not asked["inputs"] and (both := [name for name in named.inputs if name in named.ignored]):
        raise RecipeError(f"The recipe has {both[0]} under both inputs and ignored. Remove it from one.")
    return replace(named, inputs=list(dict.fromkeys(s for name in named.inputs for s in sources_of(name, formulas))))


def start_ledger(table: Table, recipe: Recipe, named: Named) -> tuple[Ledger, str, list[str]]:
    roles = {column: role_of(column) for column in table.columns}
    dates = [c for c, role in roles.items() if c.name in named.date or (recipe.date is None and role == "date")]
    ledger = Ledger(table.rows.to_numpy(np.intp))
    ledger, order, notes = with_dates(ledger, table, dates, recipe.date_order, asked=bool(named.date))
    heat = table.exactly(named.heat[0]) if named.heat else None
    if recipe.heat is None:
        heat = label_column(roles, list(map(table.exactly, named.group)))
    if heat:
        settings = [column for column, role in roles.items() if role == "setting" and column.name not in named.outputs]
        ledger, reuse = with_reuse_told_apart(carried_down(with_labels(ledger, heat)), heat, settings)
        notes += reuse
    # A large table is at its largest next, so the spellings and the scratch that read them are given back.
    for column in table.columns:
        column.cells = None
    pa.default_memory_pool().release_unused()
    return ledger, order, notes


def choose(table: Table, named: Named) -> Choice:
    stated: dict[Column, Role] = {table.exactly(name): "date" for name in named.date}
    heats = [table.exactly(name) for name in named.heat if name not in named.inputs]
    stated |= {column: "lot" for column in heats if role_of(column) not in ("lot", "identifier")}
    own = replace(table, columns=[c for c in table.columns if c.name not in named.derived or c.name in named.outputs])
    outputs, inputs, group, ignored = (
        list(map(table.exactly, names)) for names in (named.outputs, named.inputs, named.group, named.ignored)
    )
    return choose_inputs(own, outputs, inputs, group, ignored, stated)


def completed(
    recipe: Recipe, named: Named, table: Table, variables: Sequence[Variable], ledger: Ledger
) -> tuple[Recipe, list[str]]:
    """With the choices of columns and units that it left open filled in; and a note on any columns new to it."""
    used = [variable.name for variable in variables]
    known = (*used, *named.inputs, *named.group, *named.ignored, *named.derived, ledger.label_name, ledger.date_name)
    others = [column.name for column in table.columns if column.name not in known]
    pinned = [column.name for column in columns_named(table, "units", recipe.units)]
    # A share that was found to be a fraction is not in the unit that its header gives.
    units = {v.name: v.unit for v in variables if v.unit not in ("", "fraction") and v.name not in pinned}
    recipe = recipe.overridden(
        **{key: tuple(getattr(named, key)) for key in named.overridden},
        heat=ledger.label_name if recipe.heat is None else None,
        date=ledger.date_name if recipe.date is None else None,
        units={**recipe.units, **units},
    )
    if recipe.inputs and "inputs" not in named.overridden:
        note = f"The recipe does not mention {some(others)}. Add each to its inputs, or to ignored."
        return recipe, [note] if others else []
    ignored = [name for name in recipe.ignored if (column := column_named(table, name)) and column.name not in used]
    inputs = tuple(name for name in used if name not in named.outputs)
    return replace(recipe, inputs=inputs, ignored=(*ignored, *others)), []
