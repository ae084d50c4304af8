"""What a table says of its records beyond their numbers: which heat each is, and when it was made."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta

import numpy as np
from numpy.typing import NDArray

from isoline.data.variables import Array

_EPOCH = date(1970, 1, 1)
# What a table may call its heats. Only these words reach an answer, and never a header's own text.
_NOUNS = (
    *("heat", "melt", "cast", "batch", "lot", "charge", "coil", "ingot", "billet", "slab", "plate", "weld", "mix"),
    *("ticket", "load", "pour", "build", "run", "sample", "specimen", "part"),
    *("spool", "reel", "roll", "bundle", "pipe", "tube", "bar", "casting", "forging", "pallet", "order", "job"),
)
_HEAT_ABROAD = ("schmelze", "coulée", "colada")


def plural_of(noun: str) -> str:
    return noun + ("es" if noun.endswith(("ch", "x")) else "s")


def day_number(day: date) -> int:
    return (day - _EPOCH).days


def calendar_day(number: float) -> date:
    return _EPOCH + timedelta(days=number // 1)


@dataclass(frozen=True)
class Slip:
    """A cell that was taken as missing: a `value` far from the rest, or a result such as "<250", which is `text`."""

    entry: int
    name: str
    value: float = 0.0
    text: str = ""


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

    @property
    def noun(self) -> str:
        """The table's own word for a heat."""
        if self.labels is None:
            return "row"
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.label_name).casefold()
        words = {"heat" if word in _HEAT_ABROAD else word for word in re.findall(r"[^\W\d_]+", spaced)}
        return next((noun for noun in _NOUNS if noun in words), "record")
