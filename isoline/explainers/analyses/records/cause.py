"""One heat's miss from the usual result, split into its inputs, the level at its date, and what is left."""

import math
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Literal

import numpy as np

from isoline.data.variables import Array, Point
from isoline.errors import BadValueError
from isoline.estimators.density import SPARSE_NEARBY
from isoline.estimators.model import Z90, Z95, Model
from isoline.estimators.table_model import TableModel
from isoline.explainers.analyses.records.facts import RecordsFacts
from isoline.explainers.analyses.why import Contribution, sampled_shapley
from isoline.explainers.as_data import NOT_DATA
from isoline.explainers.query import Query
from isoline.explainers.records.heats import Entries, Heats, Mask, between, heats_of
from isoline.explainers.records.statistics import present
from isoline.explainers.records.validation import lookup_of, specification

# The miss is nothing unusual, or goes chiefly with: the inputs; them and something unrecorded; something unrecorded;
# its date; inputs with no clear effect; ordinary scatter. `outside`: the model does not cover its inputs.
Verdict = Literal["usual", "inputs", "partly", "nothing", "date", "unclear", "scatter", "outside"]
# A result is usual unless fewer than this share of the other results lie beyond it, or it failed.
_UNUSUAL = 0.25
# The inputs explain part of a miss if they account for this share of it.
_PART = 1 / 4
# The usual result is the average prediction for so many of the other records.
_PEERS, _ENOUGH_PEERS = 256, 20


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
    heats, values = heats_of(model), heats_of(model).values(output)
    measured = np.flatnonzero(~np.isnan(values[: len(model.records.x)]))
    is_own = np.isin(measured, whole_heat)
    own, (entries, recorded) = measured[is_own], _most_striking(model, heats, output, tests)
    row, results = np.where(np.isnan(recorded), model.typical(), recorded), values[entries]
    others, their_results = _peers(model, output, recorded, measured[~is_own | is_own.all()])
    blind, unseen = model.without_rows(output, own[np.argsort(~np.isin(own, entries), kind="stable")])
    days = np.full(len(entries), np.nan) if model.ledger.days is None else model.ledger.days[entries]
    usual, shares, level = _parts(blind, output, recorded, others, days)
    clear, tangled = _judged(model, output, row, others)
    order = np.argsort(-np.abs(shares), kind="stable")
    parts = tuple(Contribution(model.inputs[c].name, float(shares[c]), 0.0, bool(clear[c])) for c in order if shares[c])

    result, expected = float(results.mean()), usual + float(shares.sum()) + level
    misses = np.abs(model.fits[output].residuals[~is_own | is_own.all()])
    # In logs, scatter reaches further up than down, so it is taken on the result's own side.
    reach = math.copysign(Z95 * float(np.quantile(misses, 0.9)) / Z90, result - expected)
    scatter = abs(float(model.moved_by(output, np.array(expected), reach)) - expected) / Z95
    beyond = float(np.mean(their_results <= result if result < usual else their_results >= result))
    limits = [limit for limit in specification(model, query) if limit.name == output]
    failed = any(not between(results, limit.low, limit.high).all() for limit in limits)
    outside = tuple(v.name for v, value in zip(model.inputs, row, strict=True) if not v.covers(value))
    # The few records that are like this one may all have been held out with it.
    gap = np.abs(model.mean(output, row[None]) - blind.mean(output, row[None]))[0]
    # The verdict weighs the parts as they were fitted: in logs, as ratios.
    levels = np.array([usual, expected, result])
    explained, left = np.diff(np.log(np.maximum(levels, 1e-300)) if model.fits[output].in_logs else levels).tolist()
    squeeze = explained / (expected - usual) if expected != usual else 1.0
    weighed = tuple(replace(part, size=squeeze * part.size) for part in parts)
    is_usual = not failed and (beyond >= _UNUSUAL or abs(explained + left) < abs(reach) / Z95)
    verdict = "usual" if is_usual else _verdict(explained + left, weighed, squeeze * level, left, abs(reach) / Z95)
    return Split(
        output,
        "outside" if outside else verdict,
        entries=tuple(entries.tolist()),
        results=tuple(results.tolist()),
        other_tests=len(present(heats, whole_heat, output)) - len(entries),
        day=heats.day(int(entries[0])),
        at=model.point(recorded),
        usual=usual,
        contributions=parts,
        level=level,
        left=result - expected,
        scatter=scatter,
        beyond=beyond,
        failed=failed,
        missing=tuple(v.name for v, value in zip(model.inputs, recorded, strict=True) if np.isnan(value)),
        outside=outside,
        tangled=tangled,
        sparse=_is_alone(model, recorded, own) or bool(gap > Z95 * scatter),
        unseen=unseen,
    )


def _parts(model: TableModel, output: str, row: Array, others: Array, days: Array) -> tuple[float, Array, float]:
    """The usual result, which is over the whole period; each input's share; and the level on these days."""
    in_logs, timeline = model.fits[output].in_logs, model.timeline(output)

    def mean(points: Array) -> Array:
        return np.log(model.mean(output, points)) if in_logs else model.mean(output, points)

    usual, (shares, _) = (
        float(mean(others).mean()) + timeline.average * timeline.removed,
        sampled_shapley(mean, row, others),
    )
    level = float(timeline.level(days).mean()) - timeline.average
    if not in_logs:
        return usual, shares, level
    # Ratios become differences that keep their proportions and their sum.
    total = float(shares.sum()) + level
    stretch = math.exp(usual) * (math.expm1(total) / total if total else 1.0)
    return math.exp(usual), stretch * shares, stretch * level


def _judged(model: Model, output: str, row: Array, others: Array) -> tuple[Mask, tuple[str, ...]]:
    """Whether each input has a clear effect from the others' values to this one's, and where time is why not."""
    ends = np.quantile(others, [0.1, 0.9], axis=0, method="nearest")
    far = np.where(np.abs(ends[0] - row) > np.abs(ends[1] - row), *ends)
    one_input, here = np.eye(len(row), dtype=bool), np.tile(row, (len(row), 1))
    starts = [np.where(one_input, start, row) for start in (far, model.typical())]
    clear = np.any([model.change(output, start, here).significant for start in starts], axis=0)
    return clear, tuple(name for start in starts[0][~clear] for name in model.tangled_with_time(output, start, row))


def _most_striking(model: Model, heats: Heats, output: str, tests: Entries) -> tuple[Entries, Array]:
    """Of tests with different inputs, those furthest from the typical case's, with their inputs."""
    x = np.column_stack([heats.values(variable.name)[tests] for variable in model.inputs])
    _, firsts, kinds = np.unique(np.nan_to_num(x, nan=np.inf), axis=0, return_index=True, return_inverse=True)
    means = np.bincount(kinds, heats.values(output)[tests]) / np.bincount(kinds)
    kind = np.argmax(np.abs(means - model.mean(output, _tested_like(model, x[firsts], model.typical()))))
    return tests[kinds == kind], x[firsts[kind]]


def _is_condition(model: Model, tested: Array) -> Mask:
    return np.isin([v.name for v in model.inputs], model.card.practice.test_conditions) & ~np.isnan(tested)


def _tested_like(model: Model, tested: Array, points: Array) -> Array:
    """Points under another's test conditions, since an early age is no fault of a mix. Their gaps become typical."""
    return np.where(_is_condition(model, tested), tested, np.where(np.isnan(points), model.typical(), points))


def _peers(model: Model, output: str, tested: Array, rows: Entries) -> tuple[Array, Array]:
    """The inputs and results of a sample of the rows, under a point's test conditions: as measured, if enough were."""
    columns, results = np.flatnonzero(_is_condition(model, tested)), heats_of(model).values(output)
    alike = rows[(model.records.x[np.ix_(rows, columns)] == tested[columns]).all(axis=1)]
    rows = alike if len(alike) >= _ENOUGH_PEERS else rows
    # Evenly through their results, so that the sample's average is near theirs.
    rows = rows[np.argsort(results[rows], kind="stable")][(np.arange(_PEERS) * 2 + 1) * len(rows) // (2 * _PEERS)]
    rows = np.random.default_rng(0).permutation(rows)
    own = _tested_like(model, np.full(len(tested), np.nan), model.records.x[rows])
    moved = _tested_like(model, tested, own)
    return moved, results[rows] + model.mean(output, moved) - model.mean(output, own)


def _is_alone(model: Model, row: Array, own: Entries) -> bool:
    """A heat that was fitted counts once among the records near itself."""
    return bool(model.nearby(row[None])[0] - bool(len(own)) < SPARSE_NEARBY)


def _verdict(miss: float, parts: tuple[Contribution, ...], level: float, left: float, scatter: float) -> Verdict:
    side = math.copysign(1, miss)
    inputs, unclear = (side * sum(part.size for part in parts if part.clear == clear) for clear in (True, False))
    if side * left > Z95 * scatter:
        return "partly" if max(inputs, unclear, side * level) > _PART * abs(miss) else "nothing"
    # One input can stand out even where others pull the other way.
    chief = max(parts, key=lambda part: side * part.size, default=Contribution("", 0.0, 0.0, clear=False))
    of_inputs: Verdict = "inputs" if chief.clear else "unclear"
    shares: dict[Verdict, float] = {
        of_inputs: max(inputs, unclear, side * chief.size),
        "date": side * level,
        "scatter": side * left,
    }
    return max(shares, key=shares.__getitem__)
