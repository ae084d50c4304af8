"""The search for steps and drifts.

The inputs and the shifts are fitted together, by a regression that is quick enough to try every date. So an input
that drifts cannot soak up a step, and the search can be repeated in every fold, whatever the learner.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from isoline.data.variables import Array
from isoline.estimators.features import Indices, some_rows
from isoline.estimators.learner import Sample, sums_by
from isoline.estimators.model import FLAT_SHARE
from isoline.estimators.timeline import Shift, Tangle, Terms, Timeline
from isoline.estimators.wander import spells, wander

FEWEST_HEATS = 8
# What a shift must add to twice the log likelihood. One whose date was searched for must add more.
DATED_MUST_GAIN, _DRIFT_MUST_GAIN = 14.5, 9.0
# Dates that lose less than this make up a 95% range (Siegmund's limit for a change point).
_AS_GOOD = 7.35
_MOST_SHIFTS, _MOST_DATES, _MOST_ROWS = 5, 1500, 30_000
_HEATS_EACH_SIDE = 5
_MOST_BENT, _MOST_PAIRED, _KNOTS = 24, 8, (0.1, 0.3, 0.5, 0.7, 0.9)
_TUNING_STEPS = 8
# A heat counts as at most this many standard deviations off, so that a stray result makes no step.
_FARTHEST = 2.5
# An input follows time only if a shift accounts for at least this share of its variance.
_LEAST_FOLLOWING = 0.02
# An input also follows time if its correlation from heat to heat is so many standard errors.
_RUNS_ON = 4.0
# The last few heats unsettle the level if they miss by so many standard errors together.
_UNSETTLING = 3.3
_SPACED_RIVALS = 40
# The prior precision of a coefficient that is left to the records, for standardised terms and results.
_FREE = 1e-4


class _Calendar:
    """Every step and drift that the heats' days allow: first the steps, then the drifts."""

    def __init__(self, days: Array) -> None:
        """`days` are whole and in order."""
        self.days, side = days, min(_HEATS_EACH_SIDE, len(days) // 3)
        starts = np.flatnonzero(np.diff(days)) + 1
        steps = starts[(starts >= side) & (starts <= len(days) - side)]
        self._steps = steps[:: 1 + len(steps) // _MOST_DATES]
        # A drift needs several days to show in, and one from the first day needs no search.
        drifts = np.r_[0, self._steps[self._steps <= len(days) - 3 * side]]
        self._drifts = drifts[np.searchsorted(starts, drifts, "right") <= len(starts) - 3]
        self.gradual = np.r_[np.zeros(len(self._steps), bool), np.ones(len(self._drifts), bool)]
        self.starts = np.r_[self._steps, self._drifts]
        self.must_gain = np.where(self.starts == 0, _DRIFT_MUST_GAIN, DATED_MUST_GAIN)
        self._ago = days[-1] - days
        count, first, second = self._from(self.starts, self._ago[:, None] ** np.arange(3)).T
        length = np.where(self.gradual, self._ago[self.starts], np.inf)
        self.sums, self.squares = count - first / length, count - 2 * first / length + second / length**2

    def shift(self, index: int) -> Shift:
        return Shift(bool(self.gradual[index]), float(self.days[self.starts[index]]), float(self.days[-1]))

    def columns(self, indices: Sequence[int]) -> Array:
        return np.array([self.shift(i).progress(self.days) for i in indices]).reshape(-1, len(self.days)).T

    def dots(self, columns: Array) -> Array:
        """Each shift's progress times each column, by running sums."""
        dots = self._from(self.starts, columns)
        dots[self.gradual] -= self._from(self._drifts, columns * self._ago[:, None]) / self._ago[self._drifts, None]
        return dots

    @staticmethod
    def _from(starts: Indices, columns: Array) -> Array:
        return np.asarray(np.cumsum(columns[::-1], axis=0)[::-1][starts])


@dataclass(frozen=True, eq=False)
class _Scan:
    """For each shift, were it added: its size and variance, its gain, and the weights by which the rest mimic it."""

    sizes: Array
    variances: Array
    gains: Array
    mimics: Array

    def pulls(self, clumping: float) -> Array:
        """How far each could move the other weights."""
        return np.asarray(self.mimics * np.sqrt(clumping * self.variances + self.sizes**2)[:, None])


class _Regression:
    """Results on a constant, the terms and some shifts. The records decide how far bends and products are shrunk."""

    def __init__(self, calendar: _Calendar, terms: Array, families: Indices, y: Array) -> None:
        """Terms of one family share a prior, and family 0 is not shrunk. `y` is standardised."""
        self.calendar, self._y, self._tamed = calendar, y, y
        self._terms, self._families = np.column_stack([np.ones(len(y)), terms]), np.r_[0, families]
        self._gram, self._dots = self._terms.T @ self._terms, calendar.dots(self._terms)
        self._ridges = np.where(self._families == 0, _FREE, 10.0)
        self.tune([])

    def solve(self, chosen: Sequence[int]) -> None:
        self._shifts = self.calendar.columns(chosen)
        across = self._dots[list(chosen)]
        gram = np.block([[self._gram, across.T], [across, self._shifts.T @ self._shifts]])
        ridges = np.r_[self._ridges, np.full(len(chosen), _FREE)]
        self.inverse = np.linalg.inv(gram + np.diag(ridges))
        self.weights = self.inverse @ np.r_[self._tamed @ self._terms, self._tamed @ self._shifts]
        self._fitted = self._terms @ self.weights[: len(self._gram)] + self._shifts @ self.weights[len(self._gram) :]
        self._determined = 1 - ridges * self.inverse.diagonal()
        self.freedom = max(len(self._y) - self._determined.sum(), 1.0)
        self.misses = self._tamed - self._fitted
        self.noise = max(float(self.misses @ self.misses) / self.freedom, 1e-6)

    def tune(self, chosen: Sequence[int]) -> None:
        """MacKay's updates of the priors, between which wild results are drawn in."""
        for _ in range(_TUNING_STEPS):
            self.solve(chosen)
            determined = np.bincount(self._families, self._determined[: len(self._gram)])
            sizes = np.bincount(self._families, self.weights[: len(self._gram)] ** 2)
            ridges = np.clip(self.noise * determined / (sizes + 1e-12), 1e-2, 1e6)
            self._ridges = np.where(self._families == 0, _FREE, ridges[self._families])
            misses = self._y - self._fitted
            # The mean miss keeps the scale from vanishing where most results are equal.
            scale = max(1.48 * np.median(np.abs(misses)), np.abs(misses).mean()) * (len(misses) / self.freedom) ** 0.5
            self._tamed = self._fitted + np.clip(misses, -_FARTHEST * scale, _FARTHEST * scale)
        self.solve(chosen)

    def scan(self) -> _Scan:
        dots = np.hstack([self._dots, self.calendar.dots(self._shifts)])
        return self._scan(dots, self.calendar.squares, self.calendar.dots(self.misses[:, None])[:, 0])

    def scan_of(self, columns: Array) -> _Scan:
        """The same for other courses than the calendar's."""
        dots = columns.T @ np.hstack([self._terms, self._shifts])
        return self._scan(dots, (columns**2).sum(axis=0), self.misses @ columns)

    def _scan(self, dots: Array, squares: Array, missed: Array) -> _Scan:
        mimics = dots @ self.inverse
        # No shift is much larger than the results' range, which bounds one that an input mimics exactly.
        left = np.maximum(squares - (mimics * dots).sum(axis=1), 0) + self.noise / np.ptp(self._y) ** 2
        sizes = missed / left
        share = np.minimum(sizes**2 * left / (self.noise * self.freedom), 1 - 1e-9)
        return _Scan(sizes, self.noise / left, -(self.freedom - 1) * np.log1p(-share), mimics)

    def clumping(self) -> float:
        """The factor on the variance of a long average, where heats that are close in time miss alike.

        It compares each run of heats with the next, so a slow change that is not yet in the model adds little.
        """
        length = max(round(len(self.misses) ** 0.4), 2)
        totals = np.r_[0, np.cumsum(self.misses)]
        runs = totals[length:] - totals[:-length]
        ratio = np.mean((runs[length:] - runs[:-length]) ** 2) / (2 * length * np.mean(self.misses**2) + 1e-12)
        # Up to about one standard error over 1 is chance. Runs this short catch only part of the clumping.
        excess = max(float(ratio) - 1 - math.sqrt(length / len(self.misses)), 0)
        return 1 + 2 * excess

    def wander_pulls(self, chosen: Sequence[int], loose_families: Indices) -> Array:
        """How far a wandering level could move the weights. Some are let loose: a learner can bend to each campaign."""
        found, freedom = [], self.freedom
        # The shifts may be no more than an outline of it, so it is tried in their place as well as beside them.
        for shifts in ([], list(chosen)) if chosen else ([],):
            self.solve(shifts)
            design = np.hstack([self._terms, self._shifts])
            fit, levels = wander(self.calendar.days, design, self.inverse, self._tamed, freedom)
            found.append((fit - self.calendar.must_gain[shifts].sum(), levels))
        ridges = np.where(np.isin(self._families, loose_families), np.minimum(self._ridges, 1), self._ridges)
        gram = design.T @ design + np.diag(np.r_[ridges, np.full(len(chosen), _FREE)])
        return np.linalg.solve(gram, design.T @ max(found, key=lambda one: one[0])[1])

    def unsettled(self) -> float:
        """The mean miss of the last heats, where they are too few to show a step and too far off to be chance."""
        days, counts = self.calendar.days, np.arange(2, _HEATS_EACH_SIDE)
        totals = np.cumsum(self.misses[::-1])[counts - 1] * (days[-counts] > days[-counts - 1])
        best = np.argmax(scores := np.abs(totals) / np.sqrt(counts * self.noise * self.clumping()))
        return float(totals[best] / counts[best]) if scores[best] > _UNSETTLING else 0.0


def find_timeline(sample: Sample, *, removed: bool = True) -> Timeline:
    """`removed` is false for a learner that will see the results as they are."""
    features, y, days = _by_heat_and_day(sample)
    if len(y) < FEWEST_HEATS or not np.ptp(y) or not len((calendar := _Calendar(days)).starts):
        return Timeline()
    terms, families = _terms(features, y, days, sample)
    scale, columns = float(y.std()), terms.at(features)
    regression = _Regression(calendar, columns, families, (y - y.mean()) / scale)
    chosen = _choose(regression, FLAT_SHARE * float(np.ptp(np.quantile(y, [0.01, 0.99]))) / scale)
    windows = [_window(regression, chosen, index) for index in chosen]
    regression.solve(chosen)
    own, clumping = slice(1 + columns.shape[1], None), regression.clumping()
    sizes, inverse = scale * regression.weights[own], regression.inverse[own, own]
    covariance = scale**2 * regression.noise * clumping * inverse
    shifts = [
        replace(calendar.shift(index), size=float(size), stderr=math.sqrt(variance), earliest=first, latest=last)
        for index, size, variance, (first, last) in zip(chosen, sizes, covariance.diagonal(), windows, strict=True)
    ]
    to_come = 1 - calendar.sums[chosen] / len(y)
    tangle = None
    followers, their_shifts = _followers(calendar, columns[:, : features.shape[1]])
    if len(followers):
        scan, among_terms = regression.scan(), slice(1, own.start)
        spaced = np.linspace(0, len(scan.gains) - 1, _SPACED_RIVALS).astype(np.intp)
        kept = np.unique(np.r_[spaced, their_shifts, scan.gains.argmax(), np.flatnonzero(calendar.starts == 0)])
        # An input that changed and changed back has a pair of steps for a rival.
        pairs = regression.scan_of(spells(days, columns[:, followers]))
        rivals = scale * np.vstack([scan.pulls(clumping)[kept], pairs.pulls(clumping)])[:, among_terms].T
        # A learner that sees the shifts takes in all of each, and not only the error in its size.
        doubts = np.column_stack([np.linalg.cholesky(covariance), sizes * (not removed)])
        found = regression.inverse[among_terms, own] @ np.linalg.solve(inverse, doubts)
        their_bends = families[features.shape[1] + np.flatnonzero(np.isin(terms.bent, followers))]
        found = np.hstack([found, scale * regression.wander_pulls(chosen, their_bends)[among_terms]])
        tangle = Tangle(np.unique(sample.owners[followers]), terms, found, rivals)
    in_order = tuple(sorted(shifts, key=lambda shift: shift.day))
    average, error = -float(to_come @ sizes), math.sqrt(to_come @ covariance @ to_come)
    return Timeline(in_order, average, error, removed, tangle, scale * regression.unsettled())


def _by_heat_and_day(sample: Sample) -> tuple[Array, Array, Array]:
    """Repeat tests are one piece of evidence, so they are averaged. Gives features, results and days, by day."""
    days = np.full(len(sample.y), np.nan) if sample.days is None else np.floor(sample.days)
    dated = np.flatnonzero(~np.isnan(days))
    if not len(dated):
        return sample.features[:0], sample.y[:0], days[:0]
    rows = dated[some_rows(len(dated), _MOST_ROWS)]
    keys = days[rows].astype(np.int64) * (int(sample.groups.max()) + 1) + sample.groups[rows]
    _, firsts, units, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    means = sums_by(units, len(counts), np.column_stack([sample.y[rows], sample.features[rows]])) / counts[:, None]
    return means[:, 1:], means[:, 0], days[rows[firsts]]


def _terms(features: Array, y: Array, days: Array, sample: Sample) -> tuple[Terms, Indices]:
    """With each term's family. Bends and products go to the features that most follow the result or the date."""
    centre, scale = features.mean(axis=0), np.maximum(features.std(axis=0), 1e-6)
    scores = (features - centre) / scale
    interest = np.max([np.abs((values - values.mean()) @ scores) / values.std() for values in (y, days)], axis=0)
    order = np.argsort(-interest, kind="stable")
    curved = order[sample.numeric[order]][:_MOST_BENT]
    pairs = order[np.array(np.triu_indices(min(len(order), _MOST_PAIRED), 1))]
    knots = np.quantile(scores, _KNOTS, axis=0)[:, curved].T.ravel()
    families = np.r_[0 * order, 2 + np.repeat(np.arange(len(curved)), len(_KNOTS)), np.ones(pairs.shape[1], np.intp)]
    return Terms(centre, scale, np.repeat(curved, len(_KNOTS)), knots, pairs), families


def _choose(regression: _Regression, least_size: float) -> list[int]:
    """Adds the best shift while it earns its place, and after each looks again at those before it."""
    must_gain = regression.calendar.must_gain

    def best_beside(others: list[int]) -> list[int]:
        regression.solve(others)
        scan = regression.scan()
        index = int(np.argmax(scan.gains - must_gain))
        regression.solve([*others, index])
        is_earned = scan.gains[index] > must_gain[index] * regression.clumping()
        return [index] if is_earned and abs(scan.sizes[index]) > least_size else []

    chosen: list[int] = []
    for _ in range(_MOST_SHIFTS):
        if not (added := best_beside(chosen)):
            break
        chosen += added
        regression.tune(chosen)
        for index in [*chosen]:
            chosen.remove(index)
            chosen += best_beside(chosen)
    regression.tune(chosen)
    return chosen


def _window(regression: _Regression, chosen: list[int], index: int) -> tuple[float, float]:
    calendar = regression.calendar
    regression.solve(chosen)
    slack = _AS_GOOD * regression.clumping()
    regression.solve([other for other in chosen if other != index])
    gains = regression.scan().gains
    as_good = (gains >= gains[index] - slack) & (calendar.gradual == calendar.gradual[index])
    days = calendar.days[calendar.starts[as_good]]
    return float(days.min()), float(days.max())


def _followers(calendar: _Calendar, scores: Array) -> tuple[Indices, Indices]:
    """The features that step, drift or keep their values from heat to heat, and the shift that each is most like."""
    count = len(scores)
    shares = calendar.dots(scores) ** 2 / (count * (calendar.squares - calendar.sums**2 / count))[:, None]
    most = np.minimum(shares.max(axis=0), 1 - 1e-9)
    # A rare level of a category can fall on the first or last few heats by chance, which costs nothing but a caution.
    beyond_chance = -(count - 2) * np.log1p(-most) > DATED_MUST_GAIN + 2 * math.log(max(scores.shape[1], 1))
    runs_on = (scores[1:] * scores[:-1]).mean(axis=0) > max(_RUNS_ON / math.sqrt(count), _LEAST_FOLLOWING)
    followers = np.flatnonzero((beyond_chance & (most > _LEAST_FOLLOWING)) | runs_on)
    return followers, shares.argmax(axis=0)[followers]
