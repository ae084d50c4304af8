"""Which records lie near a point, counted in heats and not in rows."""

import math
from collections.abc import Callable
from functools import cached_property, lru_cache

import numpy as np

from isoline.data.variables import Array
from isoline.estimators.features import (
    Completion,
    Encoding,
    Grid,
    Indices,
    Mask,
    each_pattern,
    pieces,
    remembering,
    some_rows,
    squared_distances,
)
from isoline.estimators.kernel import Kernel, floored_exp
from isoline.estimators.records import Records

# With less than this weight of records nearby, a point is far from any record.
SPARSE_NEARBY = 0.5
# The kernel is made just wide enough that only this share of the records are far from every other heat.
_LONELY_SHARE = 0.03
# A longer table is represented by a random sample of this many rows.
MOST_RECORDS = 3000
_PROBES = 600
_FEW_POINTS = 2000
_MOST_SET_LEVELS = 3
# A table of points with scattered blanks needs a neighbourhood for each pattern of them.
_CACHE_BYTES = 200 * 10**6


class Neighbourhood:
    """The records as seen through one set of known features."""

    def __init__(self, features: Array, groups: Indices, numeric: Mask, known: Mask, heats_each: float) -> None:
        self._features, self.groups, self._heats_each = features, groups, heats_each
        self._known, self._measured = known, known & numeric
        self._probes = some_rows(len(features), _PROBES)
        # Two categories are as far apart as the two ends of a range.
        stretch = np.where(numeric, 1.0, math.sqrt(2))
        widths = np.maximum(self._width(features[:, known] / stretch[known]) * stretch, self._half_steps(numeric))
        rows_of_own_heat = self._rows_of_own_heat(widths)
        # Wherever a heat was tested it counts about once, however many rows it has there.
        self.kernel = Kernel(features, widths, known, np.log(heats_each / rows_of_own_heat))
        # Whether points are sparse, and then their percentile, are nearly always asked together.
        self._nearby_points = remembering(self._nearby, 1)

    def nearby(self, where: Array | Grid) -> Array:
        if isinstance(where, Grid):
            sums = self.kernel.sums(where, np.ones((len(self.groups), 1)).__getitem__)
            return np.asarray(sums[:, 0] * self._plausibility(where.points()))
        return self._nearby(where) if len(where) > _FEW_POINTS else self._nearby_points(where)

    def _nearby(self, points: Array) -> Array:
        return np.asarray(self.kernel.rough_sums(points, np.ones(len(self.groups))) * self._plausibility(points))

    def percentile(self, where: Array | Grid) -> Array:
        levels, ranks = self._own_density
        return np.asarray(100 * np.interp(self.nearby(where) * self._on_set_levels(where), levels, ranks))

    def average(self, where: Array | Grid, values: Array, prior: float, *, rough: bool = False) -> Array:
        """Kernel averages of each column, drawn towards its overall mean as if by `prior` more heats.

        A `rough` one is quicker, and good to six digits.
        """
        table = np.column_stack([np.ones(len(values)), values])
        if rough and not isinstance(where, Grid):
            sums = self.kernel.rough_sums(where, table) / self._heats_each
        else:
            sums = self.kernel.sums(where, lambda records: table[records]) / self._heats_each
        return np.asarray((sums[:, 1:] + prior * values.mean(axis=0)) / (sums[:, :1] + prior))

    def shares(self, points: Array, prior: float, without: Indices | None = None) -> Array:
        """Each record's share in `average`, at each point; `without` names a heat to leave out at each."""
        weights = self.kernel.weights(points) / self._heats_each + prior / len(self.groups)
        if without is not None:
            weights[without[:, None] == self.groups] = 1e-300
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    def _rows_of_own_heat(self, widths: Array) -> Array:
        """The kernel's weight, at each record, of the rows of that record's own heat."""
        order, weights = np.argsort(self.groups, kind="stable"), np.empty(len(self.groups))
        records, groups = self._features[order], self.groups[order]
        kernel = Kernel(records, widths, self._known)
        for rows in pieces(len(groups), len(groups)):
            heats = groups[rows]
            span = slice(np.searchsorted(groups, heats[0]), np.searchsorted(groups, heats[-1], "right"))
            near = floored_exp(kernel.exponents(records[rows], span))
            weights[order[rows]] = (near * (heats[:, None] == groups[span])).sum(axis=1)
        return weights

    def _width(self, records: Array) -> float:
        heats = int(self.groups.max()) + 1
        # Scott's rule, for inputs that fill their range.
        narrow, wide = 0.25 * math.pow(heats, -1 / (records.shape[1] + 4)), 2.0
        if heats == 1:
            return narrow
        order = np.argsort(self.groups, kind="stable")
        starts = np.searchsorted(self.groups[order], np.arange(heats))
        to_heats = squared_distances(records[self._probes], records[order]).astype(np.float32)
        if heats < len(order):
            to_heats = np.minimum.reduceat(to_heats, starts, axis=1)
        to_heats[np.arange(len(to_heats)), self.groups[self._probes]] = np.inf

        def wide_enough(width: float) -> bool:
            nearby = self._heats_each * np.exp(np.maximum(to_heats * (-0.5 / width**2), -60)).sum(axis=1)
            return bool(np.mean(nearby < SPARSE_NEARBY) <= _LONELY_SHARE)

        if wide_enough(narrow):
            return narrow
        for _ in range(8):
            middle = math.sqrt(narrow * wide)
            narrow, wide = (narrow, middle) if wide_enough(middle) else (middle, wide)
        return wide

    def _half_steps(self, numeric: Mask) -> Array:
        """A point between the set levels of a designed experiment is not far from them."""
        steps = np.zeros(len(numeric))
        for column in np.flatnonzero(self._measured):
            if len(gaps := np.diff(np.unique(self._features[:, column]))):
                steps[column] = min(float(np.median(gaps)) / 2, 0.25)
        return steps

    def _on_set_levels(self, where: Array | Grid) -> Array:
        """1 at the set levels of a designed experiment. Its untested centre is near every run, yet is not dense."""
        points = where.points() if isinstance(where, Grid) else where
        exponent = np.zeros(len(points))
        for column, levels in self._set_levels.items():
            exponent += (np.abs(points[:, column, None] - levels).min(axis=1) / self.kernel.widths[column]) ** 2
        return floored_exp(-exponent / 2)

    @cached_property
    def _set_levels(self) -> dict[int, Array]:
        values = {column: np.unique(self._features[:, column]) for column in np.flatnonzero(self._measured).tolist()}
        return {column: levels for column, levels in values.items() if len(levels) <= _MOST_SET_LEVELS}

    def _plausibility(self, points: Array) -> Array:
        """1, but fading where a point breaks a correlation that the records keep.

        Among many inputs a round kernel misses that: one odd pair adds little to the distance.
        """
        beyond = self._oddness(points) - self._edge
        return np.asarray(np.exp(-2 * np.maximum(beyond, 0) ** 2))

    @cached_property
    def _edge(self) -> float:
        folds = self.groups % 5
        if not folds.any():
            return math.inf
        held_out = [self._mahalanobis(self._features[folds != f])(self._features[folds == f]) for f in np.unique(folds)]
        return float(np.quantile(np.concatenate(held_out), 1 - _LONELY_SHARE))

    @cached_property
    def _oddness(self) -> Callable[[Array], Array]:
        return self._mahalanobis(self._features)

    def _mahalanobis(self, records: Array) -> Callable[[Array], Array]:
        records = records[:, self._measured]
        centre = records.mean(axis=0)
        covariance = (records - centre).T @ (records - centre) / len(records) + 0.02**2 * np.eye(len(centre))
        whitening = np.linalg.inv(np.linalg.cholesky(covariance))
        return lambda points: np.linalg.norm((points[:, self._measured] - centre) @ whitening.T, axis=1)

    @cached_property
    def _own_density(self) -> tuple[Array, Array]:
        """Densities at the records, with their ranks from 0 to 1. Ties share their middle rank."""
        own = self.nearby(self._features[some_rows(len(self.groups), 1000)])
        levels, counts = np.unique(own.astype(np.float32), return_counts=True)
        ranks = (np.cumsum(counts) - counts / 2) / len(own)
        return np.r_[0, levels, 1.1 * levels[-1]], np.r_[0, ranks, 1]


class Density:
    """Takes features in which NaN marks an input that is ignored."""

    def __init__(self, records: Records, among: Indices, encoding: Encoding, completion: Completion) -> None:
        # Positions in `among` of the records that stand for them all.
        self.rows = some_rows(len(among), MOST_RECORDS)
        groups = records.groups[among]
        self.features = completion.fill(encoding.encode(records.x[among[self.rows]]))
        self.groups: Indices = np.unique(groups[self.rows], return_inverse=True)[1]
        self._numeric = encoding.numeric
        self._heats_each = len(np.unique(groups)) / (int(self.groups.max()) + 1)
        self._seen_through = lru_cache(maxsize=1 + _CACHE_BYTES // (2 * self.features.nbytes + 10**5))(
            self._neighbourhood
        )

    def through(self, known: Mask) -> Neighbourhood:
        return self._seen_through(known.tobytes())

    def nearby(self, features: Array) -> Array:
        return each_pattern(features, lambda known, points: self.through(known).nearby(points))

    def percentile(self, features: Array) -> Array:
        return each_pattern(features, lambda known, points: self.through(known).percentile(points))

    def _neighbourhood(self, known: bytes) -> Neighbourhood:
        return Neighbourhood(self.features, self.groups, self._numeric, np.frombuffer(known, bool), self._heats_each)
