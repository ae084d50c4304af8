"""Compositions: columns that sum to a constant, and the units of elements whose headers give none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from isoline.data.tables.columns import Column
from isoline.data.text import some
from isoline.data.units import unit_of
from isoline.data.variables import Array

_SAMPLE_ROWS = 5000
# Analyses are rounded, so their sums miss the total by up to this share of it.
_ROUNDING = 0.005
# Above these, in wt%, a light element is more likely to be given in ppm.
_MOST_PLAUSIBLE = {"H": 0.1, "O": 1.0, "N": 1.5, "S": 1.0, "P": 2.0, "B": 4.0, "Ca": 3.0, "C": 7.0}


@dataclass(frozen=True)
class Mixture:
    parts: list[Column]
    total: float
    balance: Column


def find_mixture(columns: Sequence[Column]) -> Mixture | None:
    amounts = [c for c in columns if c.kind == "number" and not (c.numbers < 0).any()]
    if len(amounts) < 2:
        return None
    step = max(1, len(amounts[0].numbers) // _SAMPLE_ROWS)
    sample = np.column_stack([column.numbers[::step] for column in amounts])
    complete = sample[~np.isnan(sample).any(axis=1)]
    # A blank is either a part that was not added or one that was not analysed.
    for values in (np.nan_to_num(sample), complete) if 10 <= len(complete) < len(sample) else (np.nan_to_num(sample),):
        for chosen in _candidates(amounts, values):
            if mixture := _as_mixture([amounts[place] for place in chosen], values[:, chosen]):
                return mixture
    return None


def _as_mixture(parts: list[Column], values: Array) -> Mixture | None:
    if len(parts) < 2 or len({unit_of(part.unit).factor for part in parts}) > 1:
        return None
    sums = values.sum(axis=1)
    total = float(np.median(sums))
    miss = np.quantile(np.abs(sums - total), 0.95)
    # The sum must be steady because the parts offset one another, not because none of them moves.
    if miss > _ROUNDING * total or miss >= 0.3 * values.std(axis=0).max() or not np.ptp(values, axis=0).any():
        return None
    return Mixture(parts, total, parts[int(np.argmax(values.mean(axis=0) * (np.ptp(values, axis=0) > 0)))])


def _candidates(columns: Sequence[Column], values: Array) -> Iterator[list[int]]:
    yield [place for place, column in enumerate(columns) if column.element and column.unit != "ppm"]
    varying = np.flatnonzero(np.ptp(values, axis=0) > 0)
    for unit in dict.fromkeys(column.unit for column in columns):
        yield [place for place in varying.tolist() if columns[place].unit == unit]
    # Whatever they are called, parts of a constant sum get equal weights when the columns are regressed on a constant.
    if len(values) > 2 * len(varying) > 0:
        weights = np.linalg.lstsq(values[:, varying], np.ones(len(values)))[0]
        leading = weights[np.argmax(weights * values[:, varying].mean(axis=0))]
        yield varying[np.abs(weights - leading) < 0.3 * leading].tolist()


def assume_units(columns: Sequence[Column], mixture: Mixture | None) -> list[str]:
    """Gives units to the parts of a composition that have none, and says what it assumed."""
    notes = []
    if mixture and abs(mixture.total - 1) <= 2 * _ROUNDING and mixture.balance.unit in ("", "%", "wt%"):
        _give_unit(mixture.parts, "fraction")
        notes.append("The parts of the mixture are fractions of 1, and are spoken of in %.")
    elif mixture and abs(mixture.total - 100) <= 200 * _ROUNDING:
        _give_unit([part for part in mixture.parts if not part.unit and not part.element], "%")
    elements = element_columns(columns)
    bare = [c for c in elements if not c.unit and not np.isnan(c.numbers).all() and _could_be_percent(c)]
    if bare and np.median(sum(np.nan_to_num(column.numbers) for column in bare)) <= 101:
        _give_unit(bare, "wt%")
        notes.append(f"Assumed wt% for {some([column.name for column in bare])}, as the table gives no unit.")
    return notes


def element_columns(columns: Sequence[Column]) -> list[Column]:
    """Single letters alone, such as the factors B and C or the volts V, are not taken for elements."""
    named = [column for column in columns if column.kind == "number" and column.element]
    named = [column for column in named if not column.unit or "%" in column.unit or is_amount(column)]
    return named if any(len(column.name) > 1 or column.unit for column in named) else []


def is_amount(column: Column) -> bool:
    return unit_of(column.unit).dimension in ("share", "mass per volume")


def _could_be_percent(column: Column) -> bool:
    most = _MOST_PLAUSIBLE.get(column.element or "", 100.0)
    return bool(np.nanmin(column.numbers) >= 0 and np.nanmax(column.numbers) <= most)


def _give_unit(columns: Sequence[Column], unit: str) -> None:
    for column in columns:
        column.heading = replace(column.heading, unit=unit)
