"""Choosing the inputs, or checking those that were asked for."""

import itertools
from dataclasses import dataclass

import numpy as np

from isoline.data.tables import groups
from isoline.data.tables.columns import Column
from isoline.data.tables.limits import MAX_LEVELS
from isoline.data.tables.mixtures import assume_units, element_columns, find_mixture, is_amount
from isoline.data.tables.roles import Role, has_few_levels, is_sibling, named_role, role_of
from isoline.data.tables.table import Table
from isoline.data.tables.vocabulary import BALANCE, DUCTILITIES
from isoline.data.text import some
from isoline.errors import TableError

# Unasked, a column must have a value in this share of the rows.
_FEWEST_FILLED = 0.2
_LEFT_OUT_AS = {
    "result": "test results",
    "date": "dates",
    "lot": "identifiers",
    "identifier": "identifiers",
    "index": "row numbers or unnamed",
    "remark": "remarks or sources",
    "cluster": "class labels",
}


@dataclass(frozen=True, eq=False)
class Choice:
    inputs: list[Column]
    roles: dict[Column, Role]
    balance: str | None
    # Which rows are of one composition or mix.
    material: groups.Tie | None
    notes: list[str]
    parts: tuple[str, ...]


def choose_inputs(
    table: Table,
    outputs: list[Column],
    asked: list[Column],
    labels: list[Column],
    ignored: list[Column],
    stated: dict[Column, Role],
) -> Choice:
    """`stated` gives the roles that need no guessing."""
    roles = _find_roles(table, outputs) | stated
    amounts = [c for c, role in roles.items() if role == "setting" and (c not in outputs or c.element)]
    mixture = find_mixture(amounts)
    notes = assume_units(amounts, mixture)
    settings = [column for column in amounts if column not in outputs and _varies(column)]
    parts = {*element_columns(amounts), *(mixture.parts if mixture else ())}
    composition = [column for column in settings if column in parts or is_amount(column)]
    material = groups.same_material(composition, settings)

    if asked:
        roles |= {column: _asked_role(column, roles[column], outputs) for column in asked}
    reasons: dict[Column, str | None] = {}
    for column in asked or [column for column in table.columns if column not in (*outputs, *ignored)]:
        if not _varies(column):
            reasons[column] = "the balance" if _says_balance(column) else "constant or empty"
        elif not asked:
            reasons[column] = _reason_to_leave_out(column, roles[column], labels, material, list(reasons))
        else:
            reasons[column] = None
    inputs = [column for column, reason in reasons.items() if reason is None]

    balance = next((column.name for column in table.columns if _says_balance(column)), None)
    if mixture and mixture.balance not in outputs:
        others = [part for part in mixture.parts if part is not mixture.balance and part in settings]
        # Asked for with only some of the other parts, the largest is free to vary.
        if mixture.balance not in inputs or all(part in inputs for part in others):
            inputs = [column for column in inputs if column is not mixture.balance]
            balance = mixture.balance.name
            notes.insert(
                0,
                f"{len(mixture.parts)} columns sum to {mixture.total:.4g}. {balance} is the balance: "
                "it is not an input, and it absorbs every change.",
            )
    left_out = [
        f"{reason}: {some([column.name for column in reasons if reasons[column] == reason])}"
        for reason in dict.fromkeys(filter(None, reasons.values()))
    ]
    if not inputs:
        why = f" (left out as {'; as '.join(left_out)})" if left_out else ""
        raise TableError(f"{table.name} has no column to use as an input{why}. Name one that varies with --input.")
    return Choice(
        inputs,
        roles,
        balance,
        material,
        [*(f"Left out as {text}." for text in left_out), *notes],
        tuple(part.name for part in mixture.parts) if mixture else (),
    )


def _find_roles(table: Table, outputs: list[Column]) -> dict[Column, Role]:
    roles = {column: role_of(column) for column in table.columns}
    for before, column in itertools.pairwise(table.columns):
        if roles[before] == "result" and column.name in DUCTILITIES and column.unit == "%":
            roles[column] = "result"
    siblings = [c for c in table.columns if c not in outputs and any(is_sibling(c, output) for output in outputs)]
    if any(role in ("setting", "category") and c not in (*outputs, *siblings) for c, role in roles.items()):
        return roles | dict.fromkeys(siblings, "result")
    # With nothing else to go on, "Var 1" may set "Var 3", and values that count up by one are a series of trials.
    return roles | {c: "setting" for c, role in roles.items() if role == "index" and named_role(c) is None}


def _varies(column: Column) -> bool:
    if column.kind == "number":
        return bool(np.fmin.reduce(column.numbers) < np.fmax.reduce(column.numbers))
    return bool(column.codes.max() > 0)


def _says_balance(column: Column) -> bool:
    return column.kind == "text" and bool(column.words.str.lower().isin(BALANCE).mean() > 0.9)


def _asked_role(column: Column, role: Role, outputs: list[Column]) -> Role:
    if column in outputs:
        raise TableError(f"{column.name} cannot be both an input and an output. Leave it out of one.")
    if column.kind == "date":
        raise TableError(f"{column.name} holds dates or times. To use it as an input, add a column of elapsed days.")
    if column.kind == "number":
        return "category" if role == "category" else "setting"
    if named_role(column) in ("lot", "identifier") or not has_few_levels(column):
        raise TableError(
            f"{column.name} identifies rows or heats, so it cannot be an input: a category has at most {MAX_LEVELS} "
            "short values that repeat. To keep its rows together, name it with --group."
        )
    return "category"


def _reason_to_leave_out(
    column: Column, role: Role, labels: list[Column], material: groups.Tie | None, earlier: list[Column]
) -> str | None:
    if role == "identifier" and named_role(column) in (None, "setting") and column.kind == "text":
        return "numbers mixed with text" if np.mean(~np.isnan(column.numbers)) > _FEWEST_FILLED else "identifiers"
    if role in _LEFT_OUT_AS:
        return _LEFT_OUT_AS[role]
    if role == "category":
        if column in labels:
            return "identifiers"
        return "names of the material" if material and _names_material(column, material) else None
    if np.mean(~np.isnan(column.numbers)) < _FEWEST_FILLED:
        return "mostly empty"
    for other in earlier:
        is_alike = other.name.partition(" #")[0] == column.name.partition(" #")[0]
        if is_alike and np.array_equal(other.numbers, column.numbers, equal_nan=True):
            return "copies"
    return None


def _names_material(column: Column, material: groups.Tie) -> bool:
    """A grade's name adds nothing to its composition, and would stand in the way of changing it."""
    labels, materials = groups.same_values([column]), groups.count(material.codes)
    pairs = len(np.unique(material.codes * groups.count(labels) + labels))
    return pairs <= 1.1 * materials and groups.count(labels) >= max(0.7 * materials, 3)
