"""Which heats failed a specification, how often, and the process's Ppk."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from isoline.data.variables import Array
from isoline.estimators.model import Model
from isoline.explainers.analyses.records.facts import RecordsFacts
from isoline.explainers.analyses.records.rows import Rows, newest_first, ordered, rows_of
from isoline.explainers.analyses.records.summary import Description, describe
from isoline.explainers.as_data import NOT_DATA
from isoline.explainers.query import Limit, Query
from isoline.explainers.records.heats import Entries, Heats, heats_of
from isoline.explainers.records.splits import Part, apart, split
from isoline.explainers.records.statistics import Subset, outcomes, ppk, present, rate_interval, verdicts
from isoline.explainers.records.validation import lookup_of, specification

# Ppk from 30 heats is still uncertain by about a quarter.
FEW_HEATS = 30
# Jarque and Bera's statistic at 0.1%.
_SURELY_NOT_NORMAL = 13.8


@dataclass(frozen=True)
class Capability:
    limit: Limit
    results: Description
    failed: int
    ppk: float
    far_from_normal: bool


@dataclass(frozen=True, eq=False)
class Tally:
    """Of the heats that have any specified result. The rate and its 95% interval are in %."""

    of: Subset
    entries: Entries = field(metadata=NOT_DATA)
    heats: int
    tests: int
    failed: int
    failed_tests: int
    rate: float
    low: float
    high: float
    outputs: tuple[Capability, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class FailureFacts(RecordsFacts):
    limits: tuple[Limit, ...]
    whole: Tally
    lines: tuple[Tally, ...]
    # The p-value that the lines' failure rates differ, and the rows that two selections have in common.
    chance: float
    shared: int
    # The tests that failed, and the heats that failed one test and passed another.
    rows: Rows
    mixed: int


def tally(heats: Heats, part: Part, limits: tuple[Limit, ...]) -> Tally:
    tested, failed = (part.entries[mask] for mask in verdicts(heats, part.entries, limits))
    total, count = heats.count(tested), heats.count(failed)
    rates = (100 * count / total, *rate_interval(count, total)) if total else (math.nan,) * 3
    outputs = tuple(_capability(heats, part.entries, limit) for limit in limits)
    subset = Subset(part.among, limits, "tested", part.within)
    return Tally(subset, part.entries, total, len(tested), count, len(failed), *rates, outputs)


def analyse(model: Model, query: Query, entries: Entries) -> FailureFacts:
    heats, lookup, limits = heats_of(model), lookup_of(query), specification(model, query)
    parts, left_out = split(heats, lookup, entries)
    sides, shared = apart([part.entries for part in parts])
    tested, is_failed = verdicts(heats, entries, limits)
    failed = entries[is_failed]
    is_ranked = lookup.statistic in ("lowest", "highest")
    listed = ordered(heats, failed, -_misses(heats, failed, limits)) if is_ranked else newest_first(heats, failed)
    return FailureFacts(
        model=model,
        query=query,
        left_out=left_out,
        limits=limits,
        whole=tally(heats, Part(lookup.among, None, entries), limits),
        lines=tuple(tally(heats, part, limits) for part in parts),
        chance=_chance(heats, sides, limits, in_order=bool(lookup.per)) if parts else math.nan,
        shared=shared,
        rows=rows_of(heats, listed, [limit.name for limit in limits]),
        mixed=len(np.intersect1d(heats.codes[failed], heats.codes[entries[tested & ~is_failed]])),
    )


def _capability(heats: Heats, entries: Entries, limit: Limit) -> Capability:
    entries = present(heats, entries, limit.name)
    values, failed = heats.values(limit.name)[entries], heats.count(entries[verdicts(heats, entries, [limit])[1]])
    index = ppk(values, limit)
    is_odd = math.isfinite(index) and _is_far_from_normal(values)
    return Capability(limit, describe(heats, entries, limit.name), failed, index, is_odd)


def _is_far_from_normal(values: Array) -> bool:
    """Far enough to matter, and to be sure of. The last term finds two humps."""
    scores = (values - values.mean()) / values.std()
    squares = scores * scores
    skew, kurtosis = np.mean(squares * scores), np.mean(squares * squares) - 3
    is_sure = len(values) / 6 * (skew**2 + kurtosis**2 / 4) > _SURELY_NOT_NORMAL
    return bool(is_sure and (abs(skew) > 0.75 or kurtosis > 2 or kurtosis < -1))


def _misses(heats: Heats, entries: Entries, limits: Sequence[Limit]) -> Array:
    """How far each entry is outside its limits, as a share of the output's range."""
    misses = np.zeros(len(entries))
    for limit in limits:
        values, span = heats.values(limit.name)[entries], heats.variables[limit.name].span or 1.0
        misses = np.fmax(misses, np.maximum(limit.low - values, values - limit.high) / span)
    return misses


def _chance(heats: Heats, sides: Sequence[Entries], limits: Sequence[Limit], *, in_order: bool) -> float:
    from isoline.explainers.records import chance

    found = [outcomes(heats, side, limits) for side in sides]
    firsts = [heats.numbered(side[outcome])[0] for side in found for outcome in ("failed", "passed")]
    places = np.repeat(np.arange(len(firsts)), list(map(len, firsts)))
    if len(np.unique(places // 2)) < 2:
        return math.nan
    parts, failed, clusters = places // 2, places % 2 == 0, heats.clusters[np.concatenate(firsts)]
    p = chance.shares(parts, failed, clusters)[0]
    return chance.either(p, chance.shift(parts.astype(float), failed, clusters)) if in_order and len(sides) > 2 else p
