"""What a way of fitting one output must supply. A model of a table adds everything else."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from isoline.data.variables import Array
from isoline.estimators.features import Grid, Indices, Mask
from isoline.estimators.timeline import Timeline

FOLDS = 5
# Standard errors add up the pull of each heat. Beyond this many, heats are pooled, which leaves the sum unbiased.
_MOST_POOLS = 256


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows to learn from, with nothing missing. `owners` and `numeric` describe the columns of `features`."""

    features: Array
    y: Array
    groups: Indices
    # For each row and input, whether its value was missing and has been filled in.
    filled: Mask
    owners: Indices
    numeric: Mask
    days: Array | None = None

    def take(self, rows: Indices) -> Sample:
        own = self.features[rows], self.y[rows], self.groups[rows], self.filled[rows]
        return Sample(*own, self.owners, self.numeric, None if self.days is None else self.days[rows])


class Learner(ABC):
    @abstractmethod
    def mean(self, features: Array) -> Array: ...

    @abstractmethod
    def change_error(self, start: Array, end: Array) -> Array:
        """The standard error of mean(end) - mean(start), counted in heats."""

    def spread(self, features: Array) -> Array:
        """How a new test's error varies from point to point, up to a factor that calibration finds."""
        return np.ones(len(features))

    def grid_mean(self, grid: Grid) -> Array:
        return self.mean(grid.points())

    def slim(self) -> Learner:
        """A learner with the same mean, without whatever is large and serves only its errors."""
        return self


@dataclass(frozen=True, eq=False)
class Fold:
    """What was learnt from some of the rows."""

    learner: Learner
    timeline: Timeline

    def misses(self, sample: Sample) -> Array:
        return sample.y - self.learner.mean(sample.features) - self.timeline.offsets(sample.days)


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Cross-validation's result: each row less its prediction by the learner that never saw its heat."""

    residuals: Array
    folds: Indices
    learners: tuple[Learner, ...]
    timelines: tuple[Timeline, ...] = ()


# A learner that is trained without held-out residuals only has to predict.
Trainer = Callable[[Sample, HeldOut | None], Learner]


def fold_numbers(groups: Indices) -> Indices:
    return np.unique(groups, return_inverse=True)[1] % FOLDS


def pools(groups: Indices) -> Indices:
    return np.unique(groups, return_inverse=True)[1] % _MOST_POOLS


def sums_by(labels: Indices, count: int, rows: Array) -> Array:
    """The sum of the rows that have each label."""
    cells = labels[:, None] * rows.shape[1] + np.arange(rows.shape[1])
    return np.asarray(np.bincount(cells.ravel(), rows.ravel(), count * rows.shape[1]), float).reshape(count, -1)


def jackknife_error(weights: Array, residuals: Array, pool: Indices) -> Array:
    """The standard error of `weights @ y`, for each row of weights.

    A heat's weights times its held-out residuals is how far the result would move without that heat, so a result that
    rests on one heat has an error as large as itself. Where few heats bear on it they may agree by luck, so the error
    is never less than independent rows would give.
    """
    pulls = sums_by(pool, _MOST_POOLS, (weights * residuals).T)
    return np.asarray(np.sqrt(np.maximum((pulls**2).sum(axis=0), (weights**2).sum(axis=1) * np.mean(residuals**2))))
