"""A level that wanders, cycles or moves from campaign to campaign, in ways that no step or drift describes.

It is taken for a random level that is shared by a run of heats and fades from run to run. Restricted maximum
likelihood chooses its size, and how long it lasts.
"""

import math

import numpy as np

from isoline.data.variables import Array
from isoline.estimators.features import Indices
from isoline.estimators.learner import sums_by

_MOST_RUNS = 150
# In runs, and as ratios of its variance to that of the noise.
_LENGTHS, _RATIOS = (1, 4, 16, 64), np.geomspace(0.01, 100, 17)
# What it must add to twice the log likelihood. Believing in it costs little, so this is low.
_MUST_GAIN = 3.0


def spells(days: Array, scores: Array) -> Array:
    """For each standardised column, the stretch of days that most differs from the rest, as a column of 1 and 0."""
    runs = _runs(days)
    sizes, totals = np.r_[0, np.cumsum(np.bincount(runs))], np.cumsum(sums_by(runs, runs[-1] + 1, scores), axis=0)
    totals, (firsts, ends) = np.vstack([0 * totals[0], totals]), np.triu_indices(len(sizes), 1)
    inside = (sizes[ends] - sizes[firsts])[:, None]
    best = np.argmax((totals[ends] - totals[firsts]) ** 2 / np.maximum(inside * (len(days) - inside), 1), axis=0)
    return np.asarray((runs[:, None] >= firsts[best]) & (runs[:, None] < ends[best]), float)


def wander(days: Array, design: Array, inverse: Array, y: Array, freedom: float) -> tuple[float, Array]:
    """How well it fits beside a regression, as twice a log likelihood; and what it may have added to each heat.

    That is its likeliest course, then one column for each independent doubt about that; or no columns, if it earns
    no place. `days` are in order, and `inverse` is that of the regression's penalised Gram matrix.
    """
    runs = _runs(days)
    count, misses = int(runs[-1]) + 1, y - design @ (inverse @ (y @ design))
    totals, squares = sums_by(runs, count, design), max(float(y @ misses), 1e-6 * len(y))
    unmimicked = np.diag(np.bincount(runs)) - totals @ inverse @ totals.T
    best, levels = _MUST_GAIN, np.empty((count, 0))
    for length in _LENGTHS:
        root = np.linalg.cholesky(np.exp(-np.abs(np.arange(count) - np.arange(count)[:, None]) / length))
        # Along these shapes, the records' evidence is independent.
        evidence, turn = np.linalg.eigh(root.T @ unmimicked @ root)
        shapes, evidence = root @ turn, np.maximum(evidence, 0)
        seen, variances = np.bincount(runs, misses) @ shapes, 1 / (1 / _RATIOS[:, None] + evidence)
        left = np.maximum(1 - variances @ seen**2 / squares, 1e-9)
        gains = -freedom * np.log(left) - np.log1p(_RATIOS[:, None] * evidence).sum(axis=1)
        if gains[ratio := gains.argmax()] > best:
            best, variance, noise = gains[ratio], variances[ratio], left[ratio] * squares / freedom
            levels = np.column_stack([shapes @ (variance * seen), shapes * np.sqrt(noise * variance)])
    return best - freedom * math.log(squares), levels[runs]


def _runs(days: Array) -> Indices:
    return np.unique(np.searchsorted(days, days) * _MOST_RUNS // len(days), return_inverse=True)[1]
