"""A column's cells as days, however the dates are spelt."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from isoline.data.tables.columns import Column
from isoline.data.tables.vocabulary import quoted
from isoline.data.variables import Array

# A zone after the time is passed over: a heat belongs to the day that the plant's own clock showed.
_PARTS = r"^(?P<day>.*?)(?:[ T,]+(?P<time>\d\d?:\d\d(?::\d\d)?)(?:[.,]\d+)? ?(?P<half>[AaPp][Mm])?.*)?$"
# Each is tried once every separator has become a hyphen.
_PLAIN_FORMATS = (
    *("%Y-%m-%d", "%Y%m%d", "%Y-%m"),
    *(f"%d-{month}-{year}" for month in ("%b", "%B") for year in ("%Y", "%y")),
    *(f"{month}-%d-{year}" for month in ("%b", "%B") for year in ("%Y", "%y")),
    *("%Y-%b-%d", "%d%b%Y", "%b-%Y", "%B-%Y"),
)
_ORDER_FORMATS = {
    "day-first": ("%d-%m-%Y", "%d-%m-%y"),
    "month-first": ("%m-%d-%Y", "%m-%d-%y"),
    "year-first": ("%y-%m-%d",),
}
_EPOCH = pd.Timestamp("1970-01-01")
# Excel counts days from 1899. These are its numbers for 1970, 1954 and 2099.
_SERIAL_EPOCH, _FIRST_SERIAL, _LAST_SERIAL = 25569, 20000, 73000
_FEWEST_TO_SHOW_A_SWAP = 4


@dataclass(frozen=True, eq=False)
class Dates:
    # As Ledger.days.
    days: Array
    # The order in which dates such as 03/04/2026 were read, if there are any.
    order: str = ""
    # Why the days cannot be trusted, as a clause.
    doubt: str = ""


def read_dates(column: Column, order: str = "") -> Dates:
    days = _from_numbers(column.numbers)
    if not len(column.words):
        return Dates(days)
    cells, distinct = pd.factorize(column.words)
    parts = pc.extract_regex(pa.array(distinct.str.replace("\n", " "), pa.large_string()), _PARTS)
    day_text, time, half = (pd.Series(pc.struct_field(parts, name), dtype="string") for name in ("day", "time", "half"))
    codes, spellings = pd.factorize(day_text)
    read = _from_spellings(pd.Series(spellings), order)
    days[column.words.index] = (read.days[codes] + _day_shares(time, half))[cells]
    return Dates(days, read.order, read.doubt)


def _from_numbers(numbers: Array) -> Array:
    days = np.where((numbers >= _FIRST_SERIAL) & (numbers <= _LAST_SERIAL), numbers - _SERIAL_EPOCH, np.nan)
    packed = (numbers >= 19000101) & (numbers <= 21001231)
    codes, distinct = pd.factorize(numbers[packed].astype(np.int64))
    days[packed] = _parsed(pd.Series(distinct, dtype="string"), ("%Y%m%d",))[codes]
    return days


def _day_shares(time: pd.Series, half: pd.Series) -> Array:
    codes, distinct = pd.factorize(time + half)
    formats = ("%H:%M:%S", "%H:%M", "%I:%M:%S%p", "%I:%M%p")
    return np.nan_to_num(_parsed(pd.Series(distinct), formats) % 1)[codes]


def _parsed(texts: pd.Series, formats: tuple[str, ...]) -> Array:
    days = np.full(len(texts), np.nan)
    for form in formats:
        if (unread := np.isnan(days)).any():
            stamps = pd.to_datetime(texts[unread], format=form, errors="coerce")
            stamps = stamps.where(stamps.dt.year.between(1900, 2100))
            days[unread] = (stamps - _EPOCH) / pd.Timedelta(days=1)
    return days


def _from_spellings(spellings: pd.Series, order: str) -> Dates:
    texts = spellings.str.replace(r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\W+", "", regex=True)
    texts = texts.str.replace(r"(?i)(\d)(st|nd|rd|th)\b", r"\1", regex=True)
    texts = texts.str.replace(r"(?i)\b(sep)t\b", r"\1", regex=True).str.replace(r"[-/., ]+", "-", regex=True)
    is_open = texts.str.fullmatch(r"\d\d?-\d\d?-(\d\d|\d{4})").to_numpy(bool)
    days = _parsed(texts.mask(is_open), _PLAIN_FORMATS)
    if not is_open.any():
        return Dates(days)
    readings = {name: _parsed(texts[is_open], formats) for name, formats in _ORDER_FORMATS.items()}
    doubt = ""
    if not order:
        order, doubt = _evident_order(spellings[is_open], readings, days[~np.isnan(days)])
    elif (unread := np.isnan(readings[order])).any() and any(np.isfinite(r).all() for r in readings.values()):
        doubt = f"{quoted(spellings[is_open][unread].iloc[0])} cannot be read {order.replace('-', ' ')}"
    days[is_open] = readings[order]
    return Dates(days, order, doubt)


def _evident_order(spellings: pd.Series, readings: dict[str, Array], plain_days: Array) -> tuple[str, str]:
    """The order that the dates themselves show; or any order, and why it is in doubt."""
    by_day, by_month, by_year = readings.values()
    only_day, only_month = np.isnan(by_month) & ~np.isnan(by_day), np.isnan(by_day) & ~np.isnan(by_month)
    order = "month-first" if only_month.any() else "day-first"
    chosen = readings[order]
    if only_day.any() and only_month.any():
        first, second = (quoted(spellings[cells].iloc[0]) for cells in (only_day, only_month))
        return order, f"{first} has the day first, but {second} has the month first"
    # Read from the wrong end, the days of a month become thirty years.
    if not np.isnan(by_year).any() and not np.ptp(by_year) >= np.fmax.reduce(chosen) - np.fmin.reduce(chosen):
        return order, f"{quoted(spellings.iloc[0])} could have the year first or last"
    if not (only_day | only_month).any():
        differs = np.abs(by_day - by_month) > 0
        # Dates with points are written day first everywhere.
        if differs.any() and not spellings.str.contains(".", regex=False).all():
            return order, f"{quoted(spellings[differs].iloc[0])} could have the day or the month first"
    elif (only_day | only_month).all() and min(len(spellings), len(plain_days)) >= _FEWEST_TO_SHOW_A_SWAP:
        stored = pd.to_datetime(plain_days, unit="D")
        if stored.day.max() <= 12 and stored.month.nunique() > pd.to_datetime(chosen, unit="D").month.nunique():
            return order, "only days past the 12th are text, so Excel may have swapped day and month in the rest"
    return order, ""
