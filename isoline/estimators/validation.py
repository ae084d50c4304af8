"""Cross-validation by heat, and the calibration that rests on it."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
from scipy import special

from isoline.data.variables import Array
from isoline.estimators.density import Density
from isoline.estimators.features import Indices, Mask, pieces, some_rows
from isoline.estimators.learner import FOLDS, Fold, HeldOut, Sample, Trainer, fold_numbers
from isoline.estimators.model import Z90, Z95
from isoline.estimators.records import Accuracy
from isoline.estimators.response import SPREAD_PRIOR, Calibration
from isoline.estimators.timeline_fit import find_timeline

# A fold learns from at most this many rows, so on a longer table the stated error errs on the high side.
MOST_FOLD_ROWS = 10_000
_ENOUGH_COMPLETE_ROWS = 50
_FEWEST_LATEST = 5


def learn(train: Trainer, sample: Sample, held_out: HeldOut | None, *, removes_shifts: bool) -> Fold:
    """Looks for shifts over time, and trains on the results as they would be at the latest level."""
    timeline = find_timeline(sample, removed=removes_shifts)
    return Fold(train(replace(sample, y=sample.y - timeline.offsets(sample.days)), held_out), timeline)


def cross_validate(
    learn_from: Callable[[Sample], Fold], sample: Sample, fold_done: Callable[[], None], at_once: int
) -> HeldOut:
    """Each fold is fitted from scratch, tuning and shifts included, so nothing of a heat reaches its own prediction."""
    folds, residuals = fold_numbers(sample.groups), np.empty(len(sample.y))

    def hold_out(fold: int) -> Fold:
        found = learn_from(_thinned(sample, folds != fold))
        residuals[folds == fold] = found.misses(sample.take(np.flatnonzero(folds == fold)))
        return found

    learnt: list[Fold] = []
    with ThreadPoolExecutor(at_once) as pool:
        for found in (pool.map if at_once > 1 else map)(hold_out, np.unique(folds)):
            learnt.append(found)
            fold_done()
    return HeldOut(residuals, folds, tuple(fold.learner for fold in learnt), tuple(fold.timeline for fold in learnt))


def forecast(learn_from: Callable[[Sample], Fold], sample: Sample) -> tuple[Indices, Array] | None:
    """The rows of the latest fifth of the heats, and their misses by a fit to the rows of earlier days alone."""
    if sample.days is None or np.isnan(sample.days).all():
        return None
    first_days = np.full(sample.groups.max() + 1, np.nan)
    np.fmin.at(first_days, sample.groups, np.floor(sample.days))
    cut = np.nanquantile(first_days, 1 - 1 / FOLDS, method="higher")
    if min(np.sum(first_days < cut), np.sum(first_days >= cut)) < _FEWEST_LATEST:
        return None
    rows = np.flatnonzero(first_days[sample.groups] >= cut)
    # No day is given, since even an undated row of these heats belongs at the latest level.
    return rows, learn_from(_thinned(sample, sample.days < cut)).misses(replace(sample.take(rows), days=None))


def _thinned(sample: Sample, wanted: Mask) -> Sample:
    rows = np.flatnonzero(wanted)
    return sample.take(rows[some_rows(len(rows), MOST_FOLD_ROWS)])


def accuracy(sample: Sample, held_out: HeldOut) -> Accuracy:
    y, folds = sample.y, held_out.folds
    guesses = (y.sum() - np.bincount(folds, y)) / (len(y) - np.bincount(folds))
    error, baseline = root_mean_square(held_out.residuals), root_mean_square(y - guesses[folds])
    # With few heats the mean of the other folds is a poor guess by construction, which would flatter the model.
    return Accuracy(error, len(y), min(baseline, float(y.std(ddof=1))))


def calibrate(sample: Sample, held_out: HeldOut, density: Density) -> Calibration:
    """Scales the learner's spread so that nine held-out rows in ten fall inside their interval."""
    features, folds = density.features, held_out.folds[density.rows]
    misses = _as_if_complete(np.abs(held_out.residuals), np.asarray(sample.filled.any(axis=1)))[density.rows]
    surprises = misses.copy()
    for fold, learner in enumerate(held_out.learners):
        surprises[folds == fold] /= learner.spread(features[folds == fold])
    neighbourhood = density.through(np.ones(features.shape[1], bool))
    usual = np.concatenate(
        [
            neighbourhood.shares(features[rows], SPREAD_PRIOR, without=density.groups[rows]) @ surprises
            for rows in pieces(len(features), len(features))
        ]
    )
    ratios = surprises / np.maximum(usual, 1e-3 * surprises.mean() or 1.0)
    heats = len(np.unique(sample.groups))
    # The split-conformal quantile, counted in heats. A handful cannot show their own tail, so Student's t stands in.
    reach = float(np.quantile(ratios, min(0.9 * (1 + 1 / heats), 1)))
    if heats < 20:
        reach = max(reach, float(special.stdtrit(heats - 1, 0.95)) * math.sqrt(math.pi / 2))
    return Calibration(misses, surprises * reach / Z90, float(special.stdtrit(heats - 1, 0.975)) / Z95)


def _as_if_complete(misses: Array, filled: Mask) -> Array:
    """Rows with a gap are missed by more than a fully stated point would be, so their misses are scaled down."""
    if not filled.any() or np.sum(~filled) < _ENOUGH_COMPLETE_ROWS or misses[filled].mean() <= misses[~filled].mean():
        return misses
    return np.where(filled, misses * misses[~filled].mean() / misses[filled].mean(), misses)


def root_mean_square(values: Array) -> float:
    return math.sqrt(np.mean(values**2))
