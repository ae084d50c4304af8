"""Counts, means and spreads, of one selection or of its parts side by side."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from isoline.estimators.model import Model
from isoline.explainers.analyses.records.facts import RecordsFacts
from isoline.explainers.as_data import NOT_DATA
from isoline.explainers.lookups import Condition, Lookup, Selection
from isoline.explainers.query import Query
from isoline.explainers.records.heats import Entries, Heats, heats_of
from isoline.explainers.records.splits import Part, apart, split
from isoline.explainers.records.statistics import Subset, figure_of, heat_means, present
from isoline.explainers.records.validation import columns, lookup_of


@dataclass(frozen=True)
class Description:
    """Over the tests that have a value, each counting once."""

    heats: int
    tests: int
    mean: float
    median: float
    spread: float
    lowest: float
    highest: float


@dataclass(frozen=True, eq=False)
class Line:
    of: Subset
    entries: Entries = field(metadata=NOT_DATA)
    heats: int
    tests: int
    columns: dict[str, Description]
    # For a count by a filter: the heats that were put to it, and how many they are.
    pool: Subset | None = None
    out_of: int = 0
    # Some heat has a test that meets the filter, and another that does not.
    is_partial: bool = False

    @property
    def share(self) -> float:
        return 100 * self.heats / self.out_of


@dataclass(frozen=True, eq=False, kw_only=True)
class SummaryFacts(RecordsFacts):
    whole: Line
    lines: tuple[Line, ...]
    # For each column, the p-value that the lines differ in their means or, if that was asked for, their spreads.
    chances: dict[str, float]
    # Rows that two selections have in common.
    shared: int = 0

    @property
    def is_count(self) -> bool:
        return self.lookup.statistic in ("count", "rate")


def describe(heats: Heats, entries: Entries, name: str) -> Description:
    entries = present(heats, entries, name)
    values = heats.values(name)[entries]
    figures = (figure_of(values, figure) for figure in ("mean", "median", "spread", "lowest", "highest"))
    return Description(heats.count(entries), len(entries), *figures)


def analyse(model: Model, query: Query, entries: Entries) -> SummaryFacts:
    heats, lookup = heats_of(model), lookup_of(query)
    is_count = lookup.statistic in ("count", "rate")
    names = [] if is_count else columns(query)

    def line(part: Part) -> Line:
        described = {name: describe(heats, part.entries, name) for name in names}
        subset = Subset(part.among, within=part.within)
        found = Line(subset, part.entries, heats.count(part.entries), len(part.entries), described)
        if not is_count or not part.among.where:
            return found
        pool = _pool(model, part.among)
        if pool not in pools:
            pools[pool] = heats.select(pool).entries
        members = heats.select(part.within, pools[pool]).entries if part.within else pools[pool]
        is_partial = bool(np.isin(heats.codes[members], heats.codes[part.entries]).sum() > found.tests)
        return replace(found, pool=Subset(pool, within=part.within), out_of=heats.count(members), is_partial=is_partial)

    pools: dict[Selection, Entries] = {}
    parts, left_out = split(heats, lookup, entries)
    if is_count and lookup.among.where and not lookup.against:
        # A month in which no heat met the filter still gets its line.
        parts = split(heats, lookup, heats.select(_pool(model, lookup.among)).entries)[0]
        is_selected = np.bincount(entries, minlength=heats.size) > 0
        parts = [replace(part, entries=part.entries[is_selected[part.entries]]) for part in parts]
    sides, shared = apart([part.entries for part in parts])
    chances = {name: _chance(heats, sides, name, lookup) for name in names if parts}
    return SummaryFacts(
        model=model,
        query=query,
        left_out=left_out,
        whole=line(Part(lookup.among, None, entries)),
        lines=tuple(map(line, parts)),
        chances=chances,
        shared=shared,
    )


def _pool(model: Model, selection: Selection) -> Selection:
    """The filter is the conditions on results or, with none, all of them. Its columns need only have a value."""
    outputs = {variable.name for variable in model.outputs}
    opened = {condition.name for condition in selection.where}
    opened = opened & outputs or opened
    return replace(selection, where=tuple(Condition(c.name) if c.name in opened else c for c in selection.where))


def _chance(heats: Heats, sides: Sequence[Entries], name: str, lookup: Lookup) -> float:
    from isoline.explainers.records import chance

    firsts, values, of_spread = [], [], lookup.statistic == "spread"
    for side in (present(heats, entries, name) for entries in sides):
        own = heats.values(name)[side]
        # Brown and Forsythe: spreads differ if the distances from the median do.
        first, means = heat_means(heats, side, np.abs(own - figure_of(own, "median")) if of_spread else own)
        if len(first) > 2 * of_spread:
            firsts.append(first)
            values.append(means)
    if not firsts:
        return math.nan
    kinds = np.repeat(np.arange(len(firsts)), list(map(len, firsts)))
    units = np.concatenate(values), kinds, heats.clusters[np.concatenate(firsts)]
    p = chance.means(*units)
    return chance.either(p, chance.trend(*units)) if lookup.per and len(firsts) > 2 and math.isfinite(p) else p
