"""Which inputs differ between the failures and the passes, or between two selections."""

from dataclasses import dataclass, field, replace

import numpy as np

from isoline.data.ledger import calendar_day
from isoline.data.variables import Array
from isoline.estimators.model import Model
from isoline.explainers.analyses.records import summary
from isoline.explainers.analyses.records.facts import RecordsFacts
from isoline.explainers.as_data import NOT_DATA
from isoline.explainers.lookups import LEVEL, Lookup, Period, Selection
from isoline.explainers.query import Limit, Query
from isoline.explainers.records.heats import Entries, Heats, Mask, heats_of
from isoline.explainers.records.splits import apart, level_at, period_at, period_starts
from isoline.explainers.records.statistics import Subset, figure_of, heat_means, outcomes, verdicts
from isoline.explainers.records.validation import lookup_of, specification

Sides = tuple[Entries, Entries]
# Failures are sought in the shortest of these periods that cuts the records into at most _MOST_PERIODS.
_PERIOD_DAYS: dict[Period, int] = {"day": 1, "week": 7, "month": 30, "quarter": 91}
_MOST_PERIODS = 30


@dataclass(frozen=True, eq=False)
class Compared:
    """One input on the two sides, or the date if it has no name."""

    name: str
    # For each side, one value a heat: its mean over its tests, its level, or its day.
    values: tuple[Array, Array] = field(metadata=NOT_DATA)
    # The p-value, allowing for the number of inputs compared.
    chance: float
    # Means. With `where`, the number of heats there.
    figures: tuple[float, float]
    # The level or the period that stands out.
    where: Selection | None = None
    period: Period | None = None
    differs: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class ContrastFacts(RecordsFacts):
    sides: tuple[Subset, Subset]
    heats: tuple[int, int]
    # The clearest first.
    compared: tuple[Compared, ...]
    # Rows with no specified result, and rows that two selections have in common.
    untested: int = 0
    shared: int = 0
    # The failures are not all of one limit, and their causes may pull an input opposite ways.
    is_mixed: bool = False
    # How the results of two selections compare.
    results: summary.SummaryFacts | None = None


def analyse(model: Model, query: Query, entries: Entries) -> ContrastFacts:
    from isoline.explainers.records import chance

    heats, lookup = heats_of(model), lookup_of(query)
    defining, results, untested, shared = _defining(lookup), None, 0, 0
    is_mixed = False
    if lookup.against:
        others = heats.select(lookup.against).entries
        (first, second), shared = apart([entries, others])
        subsets = (
            Subset(lookup.among, without=lookup.against if len(first) < len(entries) else None),
            Subset(lookup.against, without=lookup.among if len(second) < len(others) else None),
        )
        if outputs := tuple(name for name in query.outputs if name not in defining):
            plain = Lookup("summary", lookup.among, lookup.against, statistic="mean")
            results = summary.analyse(model, replace(query, outputs=outputs, inputs=(), lookup=plain), entries)
    else:
        limits = specification(model, query)
        found = outcomes(heats, entries, limits)
        first, second, untested = found["failed"], found["passed"], len(entries) - len(found["tested"])
        ends = (end for one in limits for end in (Limit(one.name, low=one.low), Limit(one.name, high=one.high)))
        is_mixed = sum(bool(verdicts(heats, first, [end])[1].any()) for end in ends) > 1
        subsets = Subset(lookup.among, limits, "failed"), Subset(lookup.among, limits, "passed")
    names = query.inputs or [name for name in list(heats.variables)[len(model.outputs) :] if name not in defining]
    tried = [_input(heats, name, (first, second)) for name in names]
    if heats.ledger.days is not None and not query.inputs and "" not in defining:
        tried.append(_dates(heats, (first, second)))
    compared = sorted(filter(None, tried), key=lambda one: one.chance)
    adjusted = chance.holm(np.array([one.chance for one in compared]))
    return ContrastFacts(
        model=model,
        query=query,
        sides=subsets,
        heats=(heats.count(first), heats.count(second)),
        compared=tuple(
            replace(one, chance=float(p), differs=bool(p < LEVEL)) for one, p in zip(compared, adjusted, strict=True)
        ),
        untested=untested,
        shared=shared,
        is_mixed=is_mixed,
        results=results,
    )


def _defining(lookup: Lookup) -> set[str]:
    """The columns by which two selections were told apart, and so differ of necessity. "" is the date."""
    if not lookup.against:
        return set()
    one, other = lookup.among, lookup.against
    is_by_date = (one.first_day, one.last_day, one.latest) != (other.first_day, other.last_day, other.latest)
    return {condition.name for condition in {*one.where} ^ {*other.where}} | ({""} if is_by_date else set())


def _units(heats: Heats, column: Array, sides: Sides, *, is_level: bool = False) -> tuple[Array, Mask, Entries] | None:
    """Each heat's value, side and cluster, unless there is nothing to compare. A heat has its first test's level."""
    firsts, means = zip(*(heat_means(heats, side, column[side]) for side in sides), strict=True)
    entries = np.concatenate(firsts)
    # The mean of equal values can be off in its last digit, which would break their tie.
    values = np.concatenate(means)
    values = np.where(np.isclose(values, column[entries], rtol=1e-12, atol=0) | is_level, column[entries], values)
    if not all(map(len, firsts)) or np.ptp(values) == 0:
        return None
    return values, np.arange(len(values)) < len(firsts[0]), heats.clusters[entries]


def _input(heats: Heats, name: str, sides: Sides) -> Compared | None:
    from isoline.explainers.records import chance

    is_level = bool(heats.variables[name].levels)
    if not (units := _units(heats, heats.values(name), sides, is_level=is_level)):
        return None
    values, side, clusters = units
    both = values[side], values[~side]
    if not is_level:
        means = figure_of(both[0], "mean"), figure_of(both[1], "mean")
        return Compared(name, both, chance.shift(values, side, clusters), means)
    p, level = chance.shares(values.astype(np.intp), side, clusters)
    where = level_at(heats, name, level)
    return Compared(name, both, p, _counts(heats, where, sides), where)


def _dates(heats: Heats, sides: Sides) -> Compared | None:
    """Either one period stands out, or one side is the earlier."""
    from isoline.explainers.records import chance

    if not (units := _units(heats, np.floor(heats.days), sides, is_level=True)):
        return None
    days, side, clusters = units
    fitting = (period for period, length in _PERIOD_DAYS.items() if np.ptp(days) < _MOST_PERIODS * length)
    period: Period = next(fitting, "year")
    starts, kinds = np.unique(period_starts(days, period), return_inverse=True)
    (bunched, kind), shifted = chance.shares(kinds, side, clusters), chance.shift(days, side, clusters)
    where = period_at(starts[kind], period)
    if shifted < bunched:
        where = _half_apart(days, side)
    p = chance.either(bunched, shifted)
    return Compared("", (days[side], days[~side]), p, _counts(heats, where, sides), where, period)


def _half_apart(days: Array, side: Mask) -> Selection:
    """The days before or after the one at which the two sides have drawn furthest apart."""
    distinct, place = np.unique(days, return_inverse=True)
    lead = np.cumsum(np.bincount(place, side / side.sum() - ~side / (~side).sum()))[:-1]
    cut = int(np.argmax(np.abs(lead)))
    if lead[cut] > 0:
        return Selection(last_day=calendar_day(distinct[cut]))
    return Selection(first_day=calendar_day(distinct[cut + 1]))


def _counts(heats: Heats, where: Selection, sides: Sides) -> tuple[int, int]:
    first, second = (heats.count(heats.select(where, side).entries) for side in sides)
    return first, second
