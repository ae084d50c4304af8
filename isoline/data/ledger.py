"""What a table says of its records beyond their numbers: which heat each is, and when it was made."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta

import numpy as np
from numpy.typing import NDArray

from isoline.data.variables import Array

_EPOCH = date(1970, 1, 1)


def day_number(day: date) -> int:
    return (day - _EPOCH).days


def calendar_day(number: float) -> date:
    return _EPOCH + timedelta(days=number // 1)


@dataclass(frozen=True)
class Slip:
    """A value so far from the rest that it was taken as missing, as it was typed."""

    entry: int
    name: str
    value: float


@dataclass(frozen=True, eq=False)
class Ledger:
    """One entry for each row: the model's records first, in their order, then the rows that it was not fitted to.

    None of it enters a prompt.
    """

    # Each entry's row number in the file.
    rows: NDArray[np.intp]
    # The column that identifies a heat, its values, and each entry's index among them, or -1 where it is blank.
    label_name: str = ""
    names: tuple[str, ...] = ()
    labels: NDArray[np.intp] | None = None
    # The date column, and each entry's `day_number`, with the time of day as a fraction. NaN where it is blank.
    date_name: str = ""
    days: Array | None = None
    # Why there are no days although the table has a date column, as a message that names the fix.
    date_doubt: str = ""
    # For the rows that were not fitted, the values of each input and output.
    unfitted: Mapping[str, Array] = field(default_factory=dict)
    # The entries that the recipe excludes. They can be looked up, and count in no statistic.
    excluded: tuple[int, ...] = ()
    slips: tuple[Slip, ...] = ()
