"""One output of a table as a function of the features, whether all of them are stated or some are ignored.

An ignored input moves along as it did in the records. The result is a kernel-weighted average over the records, in
which each record is first carried along the model from its own values of the stated inputs to those asked about:

    mean(x) = sum over n of share_n(x) * (model(record_n) + path(x) - path(record_n))

where path(x) is the model with the ignored inputs at their regression on the stated ones. Without the carrying this
is the paper's CAE, which flattens slopes; with it, ignoring an input that has no effect changes nothing.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from isoline.data.variables import Array
from isoline.estimators.density import Density
from isoline.estimators.features import Completion, Grid, Mask, by_pattern, each_pattern, pieces
from isoline.estimators.learner import Learner, jackknife_error, pools

# Local averages are drawn towards the overall one as if by this many more heats, which steadies them in thin regions.
SPREAD_PRIOR = 10.0
_SCATTER_PRIOR = 2.0
_MEAN_PRIOR = 0.5


@dataclass(frozen=True, eq=False)
class Calibration:
    # At each of the density's records: its held-out error, and the factor that this calls for on the learner's spread.
    misses: Array
    factors: Array
    # Student's t over the normal: standard errors that rest on few heats are widened by it.
    few_heats: float


class Response:
    def __init__(self, learner: Learner, calibration: Calibration, density: Density, completion: Completion) -> None:
        self._learner, self._calibration = learner, calibration
        self._density, self._completion = density, completion
        self._departures = lru_cache(maxsize=1024)(self._find_departures)

    def mean(self, features: Array) -> Array:
        return each_pattern(features, self._mean)

    def std(self, features: Array) -> Array:
        return each_pattern(features, self._std)

    def test_spread(self, features: Array) -> Array:
        return each_pattern(features, self._test_spread)

    def grid(self, grid: Grid) -> tuple[Array, Array]:
        """The mean and the standard deviation."""
        known = grid.known
        if known.all():
            return self._learner.grid_mean(grid), self._std(known, grid)
        return self._path(grid.points()) + self._local_departure(known, grid), self._std(known, grid)

    def change_error(self, start: Array, end: Array) -> Array:
        fill = self._completion.fill
        error = self._learner.change_error(fill(start), fill(end))
        # What the ignored inputs add is itself an estimate from the records.
        for both, rows in by_pattern(np.hstack([start, end])):
            if not both.all():
                error[rows] = np.hypot(error[rows], self._departure_error(start[rows], end[rows]))
        return self._calibration.few_heats * error

    def _mean(self, known: Mask, points: Array) -> Array:
        return self._path(points) + (0 if known.all() else self._local_departure(known, points))

    def _std(self, known: Mask, where: Array | Grid) -> Array:
        """Scatter about the model: the records' held-out errors, and what the ignored inputs did to them."""
        departures = self._departures(known.tobytes())
        values = np.column_stack([departures, departures**2 + self._calibration.misses**2])
        centre, square = self._density.through(known).average(where, values, _SCATTER_PRIOR).T
        return np.asarray(np.sqrt(np.maximum(square - centre**2, 0)))

    def _test_spread(self, known: Mask, points: Array) -> Array:
        factors = self._calibration.factors[:, None]
        factor = self._density.through(known).average(points, factors, SPREAD_PRIOR, rough=True)[:, 0]
        spread = factor * self._learner.spread(self._completion.fill(points))
        if known.all():
            return spread
        return np.asarray(np.maximum(spread, self._calibration.few_heats * self._std(known, points)))

    def _path(self, points: Array) -> Array:
        return self._learner.mean(self._completion.fill(points))

    def _local_departure(self, known: Mask, where: Array | Grid) -> Array:
        departures = self._departures(known.tobytes())
        return self._density.through(known).average(where, departures[:, None], _MEAN_PRIOR)[:, 0]

    def _find_departures(self, known: bytes) -> Array:
        """How far the model at each record lies from the path."""
        columns, records = np.frombuffer(known, bool), self._density.features
        if columns.all():
            return np.zeros(len(records))
        return self._fitted - self._path(np.where(columns, records, np.nan))

    @cached_property
    def _fitted(self) -> Array:
        return self._learner.mean(self._density.features)

    def _departure_error(self, start: Array, end: Array) -> Array:
        known_at_start, known_at_end = ~np.isnan(start[0]), ~np.isnan(end[0])
        pool, error = pools(self._density.groups), np.empty(len(start))
        departures = self._departures((known_at_start & known_at_end).tobytes())
        for rows in pieces(len(start), len(pool)):
            before, after = (
                self._density.through(known).shares(points[rows], _MEAN_PRIOR) * (not known.all())
                for known, points in ((known_at_start, start), (known_at_end, end))
            )
            error[rows] = jackknife_error(after - before, departures - departures.mean(), pool)
        return error
