"""The entries of a model's ledger, as heats that can be named and selected."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from isoline.data.ledger import calendar_day, day_number, plural_of
from isoline.data.variables import Array, Variable, listing
from isoline.errors import BadValueError, UnknownNameError
from isoline.estimators.memo import per_model
from isoline.estimators.model import Model
from isoline.explainers.lookups import Condition, Selection
from isoline.explainers.records.identifiers import Identifiers, shown

Entries = NDArray[np.intp]
Mask = NDArray[np.bool_]
_MOST_SUGGESTED = 4
# A value on a limit stays on it through a change of unit or a derived column's arithmetic.
_ROUNDING = 1e-12


@dataclass(frozen=True)
class LeftOut:
    """Rows that a selection might have held."""

    no_date: int = 0
    no_value: int = 0
    excluded: int = 0

    def plus(self, other: "LeftOut") -> "LeftOut":
        return LeftOut(self.no_date + other.no_date, self.no_value + other.no_value, self.excluded + other.excluded)


@dataclass(frozen=True, eq=False)
class Chosen:
    """Indices into the ledger, in its order: those selected, and those that might have been."""

    entries: Entries
    no_date: Entries
    no_value: Entries
    excluded: Entries


def left_out(sides: Sequence[Chosen]) -> LeftOut:
    """A row that two selections both lose counts once."""
    reasons = zip(*((side.no_date, side.no_value, side.excluded) for side in sides), strict=True)
    return LeftOut(*(len(np.unique(np.concatenate(entries))) for entries in reasons))


def between(values: Array, low: float, high: float, *, strict: bool = False) -> Mask:
    """NaN is never between."""
    inward = _ROUNDING if strict else -_ROUNDING
    low, high = (end + side * abs(end) if math.isfinite(end) else end for end, side in ((low, inward), (high, -inward)))
    return (values > low) & (values < high) if strict else (values >= low) & (values <= high)


class Heats:
    """Rows with one identifier are the tests of one heat. A row with none is a heat of its own."""

    def __init__(self, model: Model) -> None:
        self.model, self.ledger = model, model.ledger
        derived = [one.variable for one in model.card.practice.derived]
        self.variables: dict[str, Variable] = {v.name: v for v in (*model.outputs, *model.inputs, *derived)}
        self.has_names = self.ledger.labels is not None
        self.noun, self.nouns = self.ledger.noun, plural_of(self.ledger.noun)
        self.identifiers = Identifiers(self.ledger.names)
        self.size = len(self.ledger.rows)
        own = len(self.ledger.names) + np.arange(self.size)
        # Each entry's heat.
        self.codes = own if self.ledger.labels is None else np.where(self.ledger.labels < 0, own, self.ledger.labels)
        self.excluded = np.zeros(self.size, bool)
        self.excluded[list(self.ledger.excluded)] = True
        self.has_repeats = self.count(np.arange(self.size)) < self.size
        self._columns: dict[str, Array] = {}

    def values(self, name: str) -> Array:
        if name not in self._columns:
            self._columns[name] = self.model.recorded(name)
        return self._columns[name]

    @property
    def days(self) -> Array:
        """Raises the message for a table with no dates."""
        if self.ledger.days is None:
            raise BadValueError(
                self.ledger.date_doubt
                or f"The records of {self.model.name} have no dates. Add a date column to the table, and fit it again."
            )
        return self.ledger.days

    def day(self, entry: int) -> date | None:
        return None if self.ledger.days is None or np.isnan(self.days[entry]) else calendar_day(self.days[entry])

    def period(self, entries: Entries | None = None) -> tuple[date, date] | None:
        """The first and last days of some entries, or of the table."""
        days = np.empty(0) if self.ledger.days is None else self.days if entries is None else self.days[entries]
        days = days[~np.isnan(days)]
        return (calendar_day(days.min()), calendar_day(days.max())) if len(days) else None

    def name(self, entry: int) -> str:
        """The identifier of an entry's heat, or "row 12". Pass it through `shown` for text."""
        code = self.codes[entry]
        return self.ledger.names[code] if code < len(self.ledger.names) else f"row {self.ledger.rows[entry]}"

    def title(self, entry: int) -> str:
        """As it stands in a sentence: "heat 24817", or "row 12" where there is no identifier."""
        return f"{self.noun} " * bool(self.codes[entry] < len(self.ledger.names)) + shown(self.name(entry))

    def count(self, entries: Entries) -> int:
        codes = self.codes[entries]
        return int(np.count_nonzero(np.bincount(codes - codes.min()))) if len(codes) else 0

    def numbered(self, entries: Entries) -> tuple[Entries, Entries]:
        """The first entry of each heat among these, and each entry's place among those heats."""
        _, first, place = np.unique(self.codes[entries], return_index=True, return_inverse=True)
        return entries[first], place

    def find(self, typed: str) -> Entries:
        """Every entry of one heat, excluded or not. Raises UnknownNameError unless exactly one heat fits."""
        found = self.identifiers.matches(typed)
        if len(found) == 1 and len(entries := np.flatnonzero(self.codes == found[0])):
            return entries
        if len(found) > 1:
            raise UnknownNameError(f"{shown(typed)!r} could be {self._choices(found)}. Give the whole identifier.")
        number = typed.casefold().removeprefix("row").strip("# ")
        is_row = number.isdecimal() and len(number) < 12 and (not self.has_names or "row" in typed.casefold())
        if is_row and len(entries := np.flatnonzero(self.ledger.rows == int(number))):
            return np.flatnonzero(self.codes == self.codes[entries[0]])
        if not self.has_names:
            raise UnknownNameError(
                f"The records of {self.model.name} have no identifiers, and no row {shown(typed)!r}. "
                f"Give a row number from {self.ledger.rows.min()} to {self.ledger.rows.max()}."
            )
        near = self.identifiers.resembling(typed)
        ends = [shown(self.ledger.names[place]) for place in (0, -1)]
        advice = (
            f"Did you mean {self._choices(near)}?" if near else f"Its {self.nouns} have names such as {listing(ends)}."
        )
        raise UnknownNameError(f"There is no {self.noun} {shown(typed)!r} in {self.model.name}. {advice}")

    def named(self, names: Sequence[str]) -> Entries:
        return np.concatenate([self.find(typed) for typed in names])

    def select(self, selection: Selection, among: Entries | None = None, *, with_excluded: bool = False) -> Chosen:
        """The entries that meet a validated selection. Those that the recipe excludes are left out."""
        if selection.latest_first and selection.where:
            latest = self.select(replace(selection, where=()), among)
            chosen = self.select(Selection(where=selection.where), latest.entries)
            return replace(latest, entries=chosen.entries, no_value=chosen.no_value)
        entries = np.arange(self.size) if among is None else among
        if selection.heats:
            entries = entries[np.isin(entries, self.named(selection.heats))]
        no_date, no_value = np.zeros((2, len(entries)), bool)
        possible = np.ones(len(entries), bool)
        if selection.first_day or selection.last_day or selection.latest:
            days = self.days[entries]
            no_date = np.isnan(days)
            possible &= ~(days < day_number(selection.first_day or date.min))
            possible &= ~(days >= day_number(selection.last_day or date.max) + 1)
        for condition in selection.where:
            values = self.values(condition.name)[entries]
            no_value |= np.isnan(values)
            possible &= self._meets(condition, values) | np.isnan(values)
        excluded = possible & self.excluded[entries] & (not with_excluded)
        no_date &= possible & ~excluded
        no_value &= possible & ~excluded & ~no_date
        kept = entries[possible & ~(excluded | no_date | no_value)]
        if selection.latest and len(kept):
            kept = self._latest(kept, selection.latest)
            excluded &= self.days[entries] >= self.days[kept].min()
        return Chosen(kept, entries[no_date], entries[no_value], entries[excluded])

    @cached_property
    def clusters(self) -> Entries:
        """Entries with one number are not independent: the model's groups, and beyond its records, the heats."""
        groups = self.model.records.groups
        of_heat = groups.max() + 1 + np.arange(self.codes.max() + 1)
        of_heat[self.codes[: len(groups)]] = groups
        return np.asarray(of_heat[self.codes])

    @cached_property
    def ranks(self) -> Entries:
        """Each entry's place in the order of time, undated ones first. Within a day it follows the file's direction."""
        rows, days = self.ledger.rows, np.zeros(self.size) if self.ledger.days is None else self.days
        steps = np.diff(days[np.argsort(rows)])
        is_newest_first = np.sum(steps < 0) > 4 * np.sum(steps > 0)
        ranks = np.empty(self.size, np.intp)
        ranks[np.lexsort((-rows if is_newest_first else rows, np.nan_to_num(days, nan=-np.inf)))] = np.arange(self.size)
        return ranks

    def _latest(self, entries: Entries, count: int) -> Entries:
        last = np.full(self.codes.max() + 1, -1)
        np.maximum.at(last, self.codes[entries], self.ranks[entries])
        return np.asarray(entries[last[self.codes[entries]] >= np.sort(last)[-min(count, len(last))]])

    def _meets(self, condition: Condition, values: Array) -> Mask:
        if condition.levels:
            return np.isin(values, [self.variables[condition.name].encode(level) for level in condition.levels])
        return between(values, condition.low, condition.high, strict=condition.strict)

    def _choices(self, places: list[int]) -> str:
        names = [shown(self.ledger.names[place]) for place in places[:_MOST_SUGGESTED]]
        return listing(names + ["another"] * (len(places) > _MOST_SUGGESTED), "or")


heats_of = per_model(Heats)
