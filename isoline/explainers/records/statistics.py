"""Statistics of what was measured. The analyses report them, and the judge computes them again."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Literal

import numpy as np

from isoline.data.variables import Array
from isoline.estimators.memo import per_model
from isoline.estimators.model import Z95, Model
from isoline.explainers.lookups import Selection
from isoline.explainers.query import Limit
from isoline.explainers.records.heats import Entries, Heats, Mask, between, heats_of

Outcome = Literal["failed", "passed", "tested"]
Figure = Literal["mean", "median", "spread", "lowest", "highest"]
Measured = Figure | Literal["heats", "tests", "heat mean", "failed", "failed tests", "rate", "ppk"]
_FIGURES: dict[Figure, Callable[[Array], float]] = {
    "mean": np.mean,
    "median": np.median,
    # Equal values can have a rounding error for a deviation.
    "spread": lambda values: math.nan if len(values) < 2 else float(np.std(values, ddof=1) * (np.ptp(values) > 0)),
    "lowest": np.min,
    "highest": np.max,
}


@dataclass(frozen=True)
class Subset:
    """The entries of `among` less those of `without`; of these, the heats with an outcome; of these, those `within`."""

    among: Selection
    limits: tuple[Limit, ...] = ()
    outcome: Outcome | None = None
    within: Selection | None = None
    without: Selection | None = None


@per_model
def _subsets(model: Model) -> Callable[[Subset], Entries]:
    """Most of an answer's claims are about the same few subsets."""
    return lru_cache(maxsize=4)(partial(_entries_of, heats_of(model)))


def _entries_of(heats: Heats, subset: Subset) -> Entries:
    if subset.within:
        return heats.select(subset.within, _subsets(heats.model)(replace(subset, within=None))).entries
    entries = heats.select(subset.among).entries
    entries = entries[~np.isin(entries, heats.select(subset.without).entries)] if subset.without else entries
    return outcomes(heats, entries, subset.limits)[subset.outcome] if subset.outcome else entries


def present(heats: Heats, entries: Entries, name: str) -> Entries:
    return entries[~np.isnan(heats.values(name)[entries])]


def figure_of(values: Array, figure: Figure) -> float:
    return float(_FIGURES[figure](values)) if len(values) else math.nan


def heat_means(heats: Heats, entries: Entries, values: Array) -> tuple[Entries, Array]:
    """One entry of each heat that has a value, and the mean over its tests. `values` has one for each of `entries`."""
    known = ~np.isnan(values)
    first, place = heats.numbered(entries[known])
    return first, np.bincount(place, values[known]) / np.bincount(place)


def verdicts(heats: Heats, entries: Entries, limits: Sequence[Limit]) -> tuple[Mask, Mask]:
    """For each entry, whether it has any result that is specified, and whether one is outside its limits."""
    tested, failed = np.zeros((2, len(entries)), bool)
    for limit in limits:
        values = heats.values(limit.name)[entries]
        tested |= ~np.isnan(values)
        failed |= ~np.isnan(values) & ~between(values, limit.low, limit.high)
    return tested, failed


def outcomes(heats: Heats, entries: Entries, limits: Sequence[Limit]) -> dict[Outcome, Entries]:
    """The tests of the heats that failed in any test, and of those that passed all that they had."""
    tested, failed = verdicts(heats, entries, limits)
    of_failed = np.isin(heats.codes[entries], heats.codes[entries[failed]])
    return {"failed": entries[tested & of_failed], "passed": entries[tested & ~of_failed], "tested": entries[tested]}


def rate_interval(failed: int, total: int) -> tuple[float, float]:
    """Wilson's 95% interval, in %."""
    centre, reach = failed + Z95**2 / 2, Z95 * math.sqrt(failed * (total - failed) / total + Z95**2 / 4)
    low, high = (100 * (centre + side * reach) / (total + Z95**2) for side in (-1, 1))
    return low if failed else 0.0, high if failed < total else 100.0


def ppk(values: Array, limit: Limit) -> float:
    """From the overall sample standard deviation, to the nearer limit. NaN where the results do not vary."""
    mean, spread = figure_of(values, "mean"), figure_of(values, "spread")
    return min(mean - limit.low, limit.high - mean) / (3 * spread) if spread > 0 else math.nan


def measure(heats: Heats, statistic: Measured, name: str, subset: Subset) -> float:
    """With a name, only the entries that have a value of it count. Failures are against the subset's limits."""
    entries = _subsets(heats.model)(subset)
    entries = present(heats, entries, name) if name else entries
    limits = [limit for limit in subset.limits if name in ("", limit.name)]
    match statistic:
        case "heats":
            return heats.count(entries)
        case "tests":
            return len(entries)
        case "heat mean":
            return figure_of(heat_means(heats, entries, heats.values(name)[entries])[1], "mean")
        case "ppk":
            return ppk(heats.values(name)[entries], limits[0])
        case "failed" | "failed tests" | "rate":
            tested, failed = verdicts(heats, entries, limits)
            count = int(failed.sum()) if statistic == "failed tests" else heats.count(entries[failed])
            return 100 * count / (heats.count(entries[tested]) or math.nan) if statistic == "rate" else count
    return figure_of(heats.values(name)[entries], statistic)
