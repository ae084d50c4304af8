"""One heat's miss from the usual result, split into its inputs, the level at its date, and what is left."""

import math
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

import numpy as np

from isoline.data.variables import Array, Point
from isoline.errors import BadValueError
from isoline.estimators.density import SPARSE_NEARBY
from isoline.estimators.model import Z90, Z95, Model
from isoline.estimators.table_model import TableModel
from isoline.explainers.analyses.records.facts import RecordsFacts
from isoline.explainers.analyses.why import Contribution, contributions
from isoline.explainers.as_data import NOT_DATA
from isoline.explainers.query import Query
from isoline.explainers.records.heats import Entries, Heats, between, heats_of
from isoline.explainers.records.statistics import present
from isoline.explainers.records.validation import lookup_of, specification

# The miss is nothing unusual, or goes chiefly with: the inputs; them and something unrecorded; something unrecorded;
# its date; inputs with no clear effect; ordinary scatter. `outside`: the model does not cover its inputs.
Verdict = Literal["usual", "inputs", "partly", "nothing", "date", "unclear", "scatter", "outside"]
# A result is usual unless fewer than this share of the other results lie beyond it, or it failed.
_UNUSUAL = 0.25
# The inputs explain part of a miss if they account for this share of it.
_PART = 1 / 3
_ENOUGH_PEERS = 20


@dataclass(frozen=True, eq=False)
class Split:
    """`result` is `usual`, plus the contributions, plus `level`, plus `left`."""

    output: str
    verdict: Verdict
    # The heat's tests that share one set of inputs, and how many other tests it has.
    entries: tuple[int, ...] = field(metadata=NOT_DATA)
    results: tuple[float, ...]
    other_tests: int
    day: date | None
    at: Point
    baseline: Point
    usual: float
    contributions: tuple[Contribution, ...]
    level: float
    left: float
    # The standard deviation of the other heats about their own predictions.
    scatter: float
    # The share of the other results that lie further out on the same side.
    beyond: float
    failed: bool
    # Inputs that are blank, that lie outside the model's range, and whose effects cannot be told from one of time.
    missing: tuple[str, ...]
    outside: tuple[str, ...]
    tangled: tuple[str, ...]
    sparse: bool
    # False where the rows were grouped by something else, so that no fit lacked all of this heat's.
    unseen: bool

    @property
    def result(self) -> float:
        return float(np.mean(self.results))

    @property
    def miss(self) -> float:
        return self.result - self.usual

    @property
    def left_is_ordinary(self) -> bool:
        return abs(self.left) <= Z95 * self.scatter

    @property
    def tests_disagree(self) -> bool:
        return max(self.results) - min(self.results) > Z95 * math.sqrt(2) * self.scatter


@dataclass(frozen=True, eq=False, kw_only=True)
class CauseFacts(RecordsFacts):
    heat: str
    # The most striking first.
    splits: tuple[Split, ...]
    # The outputs for which it has no result.
    untested: tuple[str, ...]
    excluded: bool


def analyse(model: Model, query: Query, entries: Entries) -> CauseFacts:
    assert isinstance(model, TableModel)
    if not all(fit.folds for fit in model.fits.values()):
        raise BadValueError(f"{model.name} was saved without the fits that leave a heat out. Fit the table again.")
    heats = heats_of(model)
    lookup = lookup_of(query)
    # Values stated in the question, such as an age, choose among the heat's tests.
    chosen = heats.select(lookup.among, entries, with_excluded=True).entries
    tested = {name: present(heats, chosen if len(chosen) else entries, name) for name in query.outputs}
    splits = [_split(model, query, name, tests, entries) for name, tests in tested.items() if len(tests)]
    side = {"lowest": -1, "highest": 1}.get(lookup.statistic or "", 0)
    splits.sort(key=lambda split: (split.verdict == "usual", side * split.miss < 0, not split.failed, split.beyond))
    return CauseFacts(
        model=model,
        query=query,
        heat=heats.title(int(entries[0])),
        splits=tuple(splits),
        untested=tuple(name for name, tests in tested.items() if not len(tests)),
        excluded=bool(heats.excluded[entries].all()),
    )


def _split(model: TableModel, query: Query, output: str, tests: Entries, whole_heat: Entries) -> Split:
    heats, measured = heats_of(model), ~np.isnan(model.recorded(output)[: len(model.records.x)])
    own = whole_heat[whole_heat < len(measured)]
    own = own[measured[own]]
    entries, recorded, baseline = _most_striking(model, heats, output, tests)
    row, results = np.where(np.isnan(recorded), baseline, recorded), heats.values(output)[entries]
    blind, unseen = model.without_rows(output, own[np.argsort(~np.isin(own, entries), kind="stable")])
    timeline = blind.timeline(output)
    days = np.full(len(entries), np.nan) if model.ledger.days is None else model.ledger.days[entries]

    # The usual result is the typical case's over the whole period, so that a shift can account for a miss.
    at_latest = blind.mean(output, np.array([baseline, row]))
    usual, undated = model.moved_by(output, at_latest, timeline.average if timeline.removed else 0.0)
    expected = float(model.moved_by(output, undated, float(np.mean(timeline.level(days))) - timeline.average))
    stretch = usual / at_latest[0] if model.fits[output].in_logs else 1.0
    parts = contributions(model, output, row, baseline, blind, stretch)

    others = ~np.isin(np.flatnonzero(measured), own)
    misses = np.abs(model.fits[output].residuals[others if others.any() else slice(None)])
    scatter = float(model.moved_by(output, np.array(expected), np.quantile(misses, 0.9) / Z90) - expected)
    result = float(results.mean())
    peers = _like_tests(model, output, row, np.flatnonzero(measured)[others])
    beyond = float(np.mean(peers <= result if result < usual else peers >= result)) if len(peers) else 0.0
    limits = [limit for limit in specification(model, query) if limit.name == output]
    failed = any(not between(results, limit.low, limit.high).all() for limit in limits)
    outside = tuple(v.name for v, value in zip(model.inputs, row, strict=True) if not v.covers(value))
    alone = np.where(np.eye(len(row), dtype=bool), row, baseline)
    unclear = (alone[model.column(part.input)] for part in parts if not part.clear)
    left, level = result - expected, expected - float(undated)
    is_usual = not failed and (beyond >= _UNUSUAL or abs(result - usual) < scatter)
    return Split(
        output,
        "outside" if outside else "usual" if is_usual else _verdict(result - usual, parts, level, left, scatter),
        entries=tuple(entries.tolist()),
        results=tuple(results.tolist()),
        other_tests=len(present(heats, whole_heat, output)) - len(entries),
        day=heats.day(int(entries[0])),
        at=model.point(recorded),
        baseline=model.point(baseline),
        usual=float(usual),
        contributions=parts,
        level=level,
        left=left,
        scatter=scatter,
        beyond=beyond,
        failed=failed,
        missing=tuple(v.name for v, value in zip(model.inputs, recorded, strict=True) if np.isnan(value)),
        outside=outside,
        tangled=tuple(name for end in unclear for name in model.tangled_with_time(output, baseline, end)),
        sparse=_is_alone(model, row, own),
        unseen=unseen,
    )


def _most_striking(model: Model, heats: Heats, output: str, tests: Entries) -> tuple[Entries, Array, Array]:
    """Of tests with different inputs, those furthest from usual: with their inputs, and the case to compare them to.

    That case is tested as they were, since an early age is no fault of a mix.
    """
    x = np.column_stack([heats.values(variable.name)[tests] for variable in model.inputs])
    _, firsts, kinds = np.unique(np.nan_to_num(x, nan=np.inf), axis=0, return_index=True, return_inverse=True)
    is_condition = np.isin([variable.name for variable in model.inputs], model.card.practice.test_conditions)
    baselines = np.where(is_condition & ~np.isnan(x[firsts]), x[firsts], model.typical())
    means = np.bincount(kinds, heats.values(output)[tests]) / np.bincount(kinds)
    kind = np.argmax(np.abs(means - model.mean(output, baselines)))
    return tests[kinds == kind], x[firsts[kind]], baselines[kind]


def _like_tests(model: Model, output: str, row: Array, rows: Entries) -> Array:
    """The results of those rows that share a point's test conditions, or of them all if few do."""
    columns = [model.column(name) for name in model.card.practice.test_conditions]
    alike = rows[(model.records.x[np.ix_(rows, columns)] == row[columns]).all(axis=1)]
    return model.recorded(output)[alike if len(alike) >= _ENOUGH_PEERS else rows]


def _is_alone(model: Model, row: Array, own: Entries) -> bool:
    """A heat that was fitted counts once among the records near itself."""
    return bool(model.nearby(row[None])[0] - bool(len(own)) < SPARSE_NEARBY)


def _verdict(miss: float, parts: tuple[Contribution, ...], level: float, left: float, scatter: float) -> Verdict:
    side = math.copysign(1, miss)
    inputs, unclear = (side * sum(part.size for part in parts if part.clear == clear) for clear in (True, False))
    if side * left > Z95 * scatter:
        return "partly" if max(inputs, unclear, side * level) > _PART * abs(miss) else "nothing"
    # One input can stand out even where others pull the other way.
    inputs = max([inputs, *(side * part.size for part in parts if part.clear)])
    shares: dict[Verdict, float] = {"inputs": inputs, "date": side * level, "unclear": unclear, "scatter": side * left}
    return max(shares, key=shares.__getitem__)
