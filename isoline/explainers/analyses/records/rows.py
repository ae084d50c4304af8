"""Single heats, and lists of them."""

from dataclasses import dataclass, field
from datetime import date

import numpy as np

from isoline.data.variables import Array
from isoline.estimators.model import Model
from isoline.explainers.analyses.records.facts import RecordsFacts
from isoline.explainers.as_data import NOT_DATA
from isoline.explainers.query import Limit, Query
from isoline.explainers.records.heats import Entries, Heats, heats_of
from isoline.explainers.records.statistics import outcomes, present
from isoline.explainers.records.validation import columns, lookup_of, specification

MAX_ROWS = 100_000


@dataclass(frozen=True, eq=False)
class Rows:
    """A table by columns, with each heat's tests together. It stops at MAX_ROWS."""

    entries: Entries = field(metadata=NOT_DATA)
    heat: list[str]
    row: Entries
    date: list[date | None]
    values: dict[str, Array | list[str | None]]
    is_whole: bool


@dataclass(frozen=True, eq=False, kw_only=True)
class ListFacts(RecordsFacts):
    # All that the list was drawn from.
    entries: Entries = field(metadata=NOT_DATA)
    heats: int
    tests: int
    rows: Rows
    # In a ranking: the rows with nothing to rank by, and the further heats that equal the last one asked for.
    unranked: int = 0
    tied: int = 0
    limits: tuple[Limit, ...] = ()
    failed: tuple[str, ...] = ()
    passed: tuple[str, ...] = ()


def rows_of(heats: Heats, entries: Entries, names: list[str]) -> Rows:
    def column(name: str) -> Array | list[str | None]:
        values, levels = heats.values(name)[kept], heats.variables[name].levels
        return [None if np.isnan(value) else levels[int(value)] for value in values] if levels else values

    kept = entries[:MAX_ROWS]
    labels, days = list(map(heats.name, kept)), list(map(heats.day, kept))
    values = {name: column(name) for name in dict.fromkeys(names)}
    return Rows(kept, labels, heats.ledger.rows[kept], days, values, len(kept) == len(entries))


def ordered(heats: Heats, entries: Entries, keys: Array | Entries) -> Entries:
    """Heats by their least key, each with its tests in the order in which they were made."""
    by_key = entries[np.argsort(keys, kind="stable")]
    _, first, place = np.unique(heats.codes[by_key], return_index=True, return_inverse=True)
    return by_key[np.lexsort((heats.ranks[by_key], first[place]))]


def newest_first(heats: Heats, entries: Entries) -> Entries:
    """With no dates, in the order of the file."""
    return ordered(heats, entries, heats.ranks[entries] * (1 if heats.ledger.days is None else -1))


def each_heat(heats: Heats, entries: Entries, most: int) -> list[Entries]:
    """The first few heats of an ordered list."""
    return np.split(entries, np.flatnonzero(np.diff(heats.codes[entries]))[:most] + 1)[:most]


def heat(model: Model, query: Query, entries: Entries) -> ListFacts:
    heats, limits = heats_of(model), specification(model, query)
    found = outcomes(heats, entries, limits)
    failed, passed = (tuple(map(heats.name, heats.numbered(found[side])[0])) for side in ("failed", "passed"))
    return ListFacts(
        model=model,
        query=query,
        entries=entries,
        heats=heats.count(entries),
        tests=len(entries),
        rows=rows_of(heats, newest_first(heats, entries), list(heats.variables)),
        limits=limits,
        failed=failed,
        passed=passed,
    )


def listed(model: Model, query: Query, entries: Entries) -> ListFacts:
    heats, lookup = heats_of(model), lookup_of(query)
    names = [*columns(query), *(condition.name for condition in lookup.among.where)]
    unranked = tied = 0
    if lookup.statistic in ("lowest", "highest"):
        ranked, sign = present(heats, entries, names[0]), 1 if lookup.statistic == "lowest" else -1
        unranked, entries, keys = len(entries) - len(ranked), ranked, sign * heats.values(names[0])
        first = each_heat(heats, ordered(heats, entries, keys[entries]), lookup.most or 1)
        shown = np.concatenate(first)
        last = keys[first[-1]].min(initial=np.inf)
        equals = entries[keys[entries] <= last]
        tied = heats.count(equals) - heats.count(shown)
        # "The lowest heat" is every one that has the lowest value.
        shown = ordered(heats, equals, keys[equals]) if tied and not lookup.most else shown
    else:
        shown = newest_first(heats, entries)
    return ListFacts(
        model=model,
        query=query,
        entries=entries,
        heats=heats.count(entries),
        tests=len(entries),
        rows=rows_of(heats, shown, names),
        unranked=unranked,
        tied=tied,
    )
