"""Inputs as the columns that estimators compute on, and the likeliest values of those that are missing."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from isoline.data.practice import Derived
from isoline.data.variables import Array, Variable

Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]
Result = TypeVar("Result")

# Matrices of points by records are built in pieces of about this many cells, which fit the processor's cache.
_CELLS = 2**18
# A point more ranges away than this is computed as if it were here, so that no arithmetic overflows.
_FARTHEST = 100.0


def pieces(count: int, width: int, least: int = 1) -> Iterator[slice]:
    size = max(least, _CELLS // max(width, 1))
    return (slice(start, start + size) for start in range(0, count, size))


def some_rows(count: int, most: int) -> Indices:
    """All the rows, or always the same random sample of them, in order."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def by_pattern(features: Array) -> Iterator[tuple[Mask, Indices]]:
    """Each set of known columns, with the rows that have it."""
    known = ~np.isnan(features)
    if not len(known):
        return
    if (known == known[0]).all():
        yield known[0], np.arange(len(known))
        return
    packed = np.packbits(known, axis=1)
    order = np.lexsort(packed.T)
    for rows in np.split(order, 1 + np.flatnonzero(np.diff(packed[order], axis=0).any(axis=1))):
        yield known[rows[0]], rows


def each_pattern(features: Array, measure: Callable[[Mask, Array], Array]) -> Array:
    """Measures the points in batches that have the same known columns."""
    result = np.empty(len(features))
    for known, rows in by_pattern(features):
        for piece in pieces(len(rows), features.shape[1]):
            result[rows[piece]] = measure(known, features[rows[piece]])
    return result


def remembering(compute: Callable[[Array], Result], batches: int) -> Callable[[Array], Result]:
    """Keeps the results for the last few batches of points, which callers must not alter."""

    @lru_cache(maxsize=batches)
    def kept(content: bytes, shape: tuple[int, ...]) -> Result:
        return compute(np.frombuffer(content).reshape(shape))

    return lambda points: kept(np.asarray(points, float).tobytes(), points.shape)


def squared_distances(points: Array, records: Array) -> Array:
    left = np.column_stack([-2 * points, (points**2).sum(axis=1), np.ones(len(points))])
    right = np.column_stack([records, np.ones(len(records)), (records**2).sum(axis=1)])
    squares = left @ right.T
    return np.asarray(np.abs(squares, out=squares))


@dataclass(frozen=True, eq=False)
class Grid:
    """A map's points as features: `row`, with two sets of columns taking each line of `across` and `up` in turn."""

    row: Array
    across_columns: Mask
    across: Array
    up_columns: Mask
    up: Array

    @property
    def held(self) -> Mask:
        return np.asarray(~np.isnan(self.row) & ~self.across_columns & ~self.up_columns)

    @property
    def known(self) -> Mask:
        return self.held | self.across_columns | self.up_columns

    def points(self) -> Array:
        """Row by row, so that results reshape to [iy, ix]."""
        points = np.tile(self.row, (len(self.up) * len(self.across), 1))
        points[:, self.across_columns] = np.tile(self.across, (len(self.up), 1))
        points[:, self.up_columns] = np.repeat(self.up, len(self.across), axis=0)
        return points


class Encoding:
    """A numeric input is one column, scaled from 0 to 1. A category is one column of 0 or 1 for each level.

    Each derived quantity is one more column, at the end. It is computed here, so it follows its sources everywhere.
    """

    def __init__(self, inputs: Sequence[Variable], derived: Sequence[Derived] = ()) -> None:
        self.variables, self._derived = (*inputs, *(each.variable for each in derived)), derived
        self._places = {variable.name: place for place, variable in enumerate(self.variables)}
        # The variable that each column comes from.
        self.owners: Indices = np.repeat(np.arange(len(self.variables)), [len(v.levels) or 1 for v in self.variables])
        self.numeric: Mask = np.array([not v.levels for v in self.variables])[self.owners]
        self._lows, self._spans = np.array([(v.low, v.span or 1.0) for v in self.variables], float).T
        self._not_plain = [place for place, v in enumerate(self.variables) if v.levels or v.log]

    def extended(self, x: Array) -> Array:
        """With a column for each of `variables`."""
        if not self._derived:
            return x
        columns = list(x.T)
        for each in self._derived:
            columns.append(each.formula.value(lambda name: columns[self._places[name]]))
        return np.column_stack(columns)

    def encode(self, x: Array) -> Array:
        x = self.extended(x)
        # Most inputs are on a plain scale, and a search encodes thousands of times, so those are done together.
        with np.errstate(over="ignore"):
            features = np.clip((x - self._lows) / self._spans, -_FARTHEST, _FARTHEST).take(self.owners, axis=1)
        for column in self._not_plain:
            features[:, self.owners == column] = self._columns(column, x[:, column])
        return np.asarray(features)

    def derive_again(self, filled: Array, were_missing: Mask) -> None:
        """Puts each derived feature that was filled in back in step with its sources, wherever it has a value."""

        def value(name: str) -> Array:
            place = self._places[name]
            return self.variables[place].unscaled(filled[:, np.searchsorted(self.owners, place)])

        for column, each in enumerate(self._derived, len(self.owners) - len(self._derived)):
            shares = np.clip(each.variable.scaled(each.formula.value(value)), 0, 1)
            np.copyto(filled[:, column], shares, where=were_missing[:, column] & ~np.isnan(shares))

    def grid(self, row: Array, across: int, xs: Array, up: int, ys: Array) -> Grid:
        """Only where nothing is derived: a derived feature would vary along both axes at once."""
        features = self.encode(row[None])[0]
        return Grid(
            features, self.owners == across, self._columns(across, xs), self.owners == up, self._columns(up, ys)
        )

    def _columns(self, column: int, values: Array) -> Array:
        variable, values = self.variables[column], values[:, None]
        if not variable.levels:
            with np.errstate(over="ignore"):
                return np.clip(variable.scaled(values), -_FARTHEST, _FARTHEST)
        return np.where(np.isnan(values), np.nan, np.rint(values) == np.arange(len(variable.levels)))


class Completion:
    """Fills each missing feature by linear regression on those that are known, kept within its range."""

    def __init__(self, encoding: Encoding, x: Array) -> None:
        self._encoding = encoding
        # The first record of each input is added, in case it was so seldom measured that the sample misses it.
        sample = encoding.encode(x[np.union1d(some_rows(len(x), 4000), np.isnan(x).argmin(axis=0))])
        known = ~np.isnan(sample)
        self._centre = np.where(known, sample, 0).sum(axis=0) / np.maximum(known.sum(axis=0), 1)
        self._learn(np.where(known, sample, self._centre), 0.0)
        # Expectation-maximisation, since gaps filled with the mean weaken every correlation.
        for _ in range(0 if known.all() else 8):
            unexplained = np.zeros_like(self._precision)
            for columns, rows in by_pattern(sample):
                block = np.ix_(~columns, ~columns)
                unexplained[block] += len(rows) * np.linalg.inv(self._precision[block])
            self._learn(self.fill(sample), unexplained)

    def fill(self, features: Array) -> Array:
        if not np.isnan(features).any():
            return features
        filled = features.copy()
        for known, rows in by_pattern(features):
            if not known.all():
                precision = self._precision[~known]
                slopes = -np.linalg.solve(precision[:, ~known], precision[:, known])
                offsets = features[np.ix_(rows, known)] - self._centre[known]
                filled[np.ix_(rows, ~known)] = np.clip(self._centre[~known] + offsets @ slopes.T, 0, 1)
        self._encoding.derive_again(filled, np.isnan(features))
        return filled

    def _learn(self, filled: Array, unexplained: Array | float) -> None:
        self._centre = filled.mean(axis=0)
        offsets = filled - self._centre
        covariance = (offsets.T @ offsets + unexplained) / len(filled)
        # Shrinking keeps a short table from finding correlations by chance.
        ridge = np.diag(covariance) * (0.002 + len(covariance) / len(filled)) + 1e-9
        self._precision = np.linalg.inv(covariance + np.diag(ridge))
