"""A lookup's records as the parts that it sets side by side: two selections, categories, or periods."""

import calendar
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from isoline.data.ledger import calendar_day, day_number
from isoline.data.variables import Array
from isoline.errors import BadValueError
from isoline.explainers.lookups import Condition, Lookup, Period, Selection
from isoline.explainers.records.heats import Entries, Heats, LeftOut

# A column of numbers with more values than this is no category.
MAX_VALUES = 30
MAX_PERIODS = 4000
_MONTHS = {"month": 1, "quarter": 3, "year": 12}


@dataclass(frozen=True, eq=False)
class Part:
    among: Selection
    within: Selection | None
    entries: Entries


def split(heats: Heats, lookup: Lookup, entries: Entries) -> tuple[list[Part], LeftOut]:
    """The parts that hold any of the entries, and the rows that belong to none."""
    if lookup.against:
        other = Part(lookup.against, None, heats.select(lookup.against).entries)
        return [Part(lookup.among, None, entries), other], LeftOut()
    if not (lookup.by or lookup.per):
        return [], LeftOut()
    keys = period_starts(heats.days[entries], lookup.per) if lookup.per else heats.values(lookup.by)[entries]
    known = ~np.isnan(keys)
    values, counts = np.unique(keys[known], return_counts=True)
    if lookup.per and len(values) > MAX_PERIODS:
        raise BadValueError(f"That is over {MAX_PERIODS:,} {lookup.per}s. Choose a longer period, or fewer of them.")
    if lookup.by and len(values) > MAX_VALUES and not heats.variables[lookup.by].levels:
        raise BadValueError(f"{lookup.by} has too many values for a line each. Compare two ranges of it instead.")
    members = np.split(entries[known][np.argsort(keys[known], kind="stable")], np.cumsum(counts)[:-1])
    parts = [
        Part(lookup.among, period_at(value, lookup.per) if lookup.per else level_at(heats, lookup.by, value), own)
        for value, own in zip(values, members, strict=False)
    ]
    lost = int((~known).sum())
    return parts, LeftOut(no_date=lost) if lookup.per else LeftOut(no_value=lost)


def apart(sides: Sequence[Entries]) -> tuple[list[Entries], int]:
    """Two sides with no row in common, and how many they had. A side inside the other is set against the rest of it."""
    if len(sides) != 2:
        return list(sides), 0
    own = [side[~np.isin(side, other)] for side, other in (sides, sides[::-1])]
    if not any(map(len, own)):
        raise BadValueError("Both selections hold the same records. Compare two that differ.")
    return [rest if len(rest) else side for rest, side in zip(own, sides, strict=True)], len(sides[0]) - len(own[0])


def period_starts(days: Array, period: Period) -> Array:
    """The number of the first day of each day's period. A week starts on Monday."""
    days = np.floor(days)
    if period not in _MONTHS:
        return days if period == "day" else days - (days - day_number(date(1970, 1, 5))) % 7
    months = np.nan_to_num(days).astype(np.int64).astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
    starts = (months - months % _MONTHS[period]).astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)
    return np.where(np.isnan(days), np.nan, starts)


def period_at(start: float, period: Period) -> Selection:
    first = calendar_day(start)
    if period not in _MONTHS:
        return Selection(first_day=first, last_day=first + timedelta(days=6 * (period == "week")))
    month = first.month + _MONTHS[period] - 1
    return Selection(first_day=first, last_day=date(first.year, month, calendar.monthrange(first.year, month)[1]))


def level_at(heats: Heats, name: str, value: float) -> Selection:
    level = heats.variables[name].decode(value)
    return Selection(
        where=(Condition(name, levels=(level,)) if isinstance(level, str) else Condition(name, level, level),)
    )
