"""Values so far from the rest of their column that they are typing slips, which would ruin a fit."""

import numpy as np
import pandas as pd

from isoline.data.ledger import Slip
from isoline.data.tables.columns import Column, Mask
from isoline.data.text import some
from isoline.data.variables import Array

# Until the ledger is in order, each slip's entry is its row number.
Typed = list[Slip]
# A column shows what is usual only if it has this many different values.
_FEWEST_VALUES = 15
# More values than this share are a family of their own, and not slips.
_MOST_SLIPS = 0.02
# A slip is this many times the largest other value, and more than this many of their ranges beyond it.
_RATIO, _RANGES = 3.0, 4.0
_MOST_TEXTS, _LONGEST_TEXT = 5000, 40
# A date is stray if it is so many days, and so many of the table's usual steps, from those of the rows around it.
_STRAY_DAYS, _STRAY_STEPS, _FEWEST_DATES = 300, 10, 10


def set_slips_aside(column: Column, rows: pd.Index, typed: Typed, *, is_result: bool = False) -> list[str]:
    """Blanks the slips, keeps them in `typed`, and names their rows."""
    values = column.numbers
    slips = _too_large(values)
    if is_result and column.unit not in ("°C", "°F"):
        slips |= _lone_zeros(values)
    if not slips.any():
        return []
    typed.extend(Slip(int(rows[place]), column.name, float(values[place])) for place in np.flatnonzero(slips).tolist())
    column.numbers = np.where(slips, np.nan, values)
    cells = some([f"{values[place]:g} in row {rows[place]}" for place in np.flatnonzero(slips).tolist()])
    usual = f"{np.nanmin(column.numbers):g} to {np.nanmax(column.numbers):g}"
    return [f"Took {column.name} as missing where it is {cells}: the rest run from {usual}. Check for a typing slip."]


def keep_texts(column: Column, rows: pd.Index, typed: Typed) -> None:
    """A result such as "<250" or "broke" is no number, but may be the worst failure of all."""
    for place in column.unreadable[:_MOST_TEXTS].tolist():
        typed.append(Slip(int(rows[place]), column.name, text=column.words[place][:_LONGEST_TEXT]))


def stray_dates(days: Array) -> Mask:
    """Dates with a wrong year: out of step with the rows around them, and earlier or later than all the rest."""
    dated = days[~np.isnan(days)]
    runs = np.floor(dated[np.r_[True, np.diff(np.floor(dated)) != 0]])
    if len(runs) < _FEWEST_DATES:
        return np.zeros(len(days), bool)
    around = np.median(np.lib.stride_tricks.sliding_window_view(np.pad(runs, 2, "reflect"), 5), axis=1)
    in_step = runs[np.abs(runs - around) <= max(_STRAY_DAYS, _STRAY_STEPS * np.median(np.abs(np.diff(runs))))]
    strays = (days < in_step.min()) | (days >= in_step.max() + 1)
    return np.asarray(strays & (strays.sum() <= max(3, _MOST_SLIPS * len(dated))))


def _too_large(values: Array) -> Mask:
    """A column that reaches zero or spans decades is left alone: a rare addition or a long life is no slip."""
    ordered = np.sort(values[values != 0])
    ordered = ordered[~np.isnan(ordered)]
    most = max(1, int(_MOST_SLIPS * len(ordered)))
    if len(ordered) > max(_FEWEST_VALUES, 0.9 * np.isfinite(values).sum()) and ordered[0] > 0:
        low, tops, above = ordered[0], ordered[-most - 1 : -1], ordered[-most:]
        apart = (above / tops > np.maximum(_RATIO, np.sqrt(tops / low))) & (above - tops > _RANGES * (tops - low))
        if apart.any() and len(np.unique(ordered)) > _FEWEST_VALUES:
            return np.asarray(values >= above[apart.argmax()])
    return np.zeros(len(values), bool)


def _lone_zeros(values: Array) -> Mask:
    """A zero typed for a test that was not made, among results that come nowhere near zero."""
    zeros, others = values == 0, values[np.isfinite(values) & (values != 0)]
    few = 0 < zeros.sum() <= max(3, _MOST_SLIPS * len(others)) and len(np.unique(others)) >= _FEWEST_VALUES
    return np.asarray(zeros & bool(few and others.min() > 0.4 * np.median(others) > 0))
