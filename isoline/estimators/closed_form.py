"""The weld paper's method: a tanh network so small that it can be printed as an equation."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from isoline.data.variables import Array
from isoline.errors import TableError
from isoline.estimators.equations import Form, Network, written
from isoline.estimators.features import Indices, some_rows
from isoline.estimators.learner import HeldOut, Learner, Sample
from isoline.estimators.least_squares import fit_weights
from isoline.estimators.replicates import fold_error
from isoline.estimators.table_model import TableModel

# The paper's three units served two inputs. More inputs get a unit each, up to the second figure.
FEWEST_UNITS, MOST_UNITS = 3, 6
# With more, the formula would not fit in one of Excel's cells.
MOST_FEATURES = 30
POINTS_PER_SERIES = 10
_SHORTEST_SERIES = 4
# As shares of a range: values closer than the first are one level, and a series covers at least the second.
_SAME_LEVEL, _LEAST_COVER = 0.05, 0.3
_STARTS, _MOST_ROWS = 3, 5000
# The priors on the weights, for inputs from -1 to 1 and a standardised output.
_HIDDEN_WIDTH, _OUTPUT_WIDTH = 0.7, 3.0
_LEAST_NOISE = 0.01


@dataclass(frozen=True, eq=False)
class ClosedForm(Learner):
    network: Network
    replicates: tuple[Learner, ...]

    def mean(self, features: Array) -> Array:
        return self.network.value(features)

    def change_error(self, start: Array, end: Array) -> Array:
        return fold_error(self.replicates, start, end)


class ClosedFormModel(TableModel):
    def equation(self, output: str, form: Form = "text") -> str:
        variable = self.output(output)
        learner = self.fits[variable.name].learner
        assert isinstance(learner, ClosedForm)
        return written(learner.network, self.inputs, variable, form, self.possible(output), self.card.practice.derived)


def train_closed_form(augment: bool, sample: Sample, held_out: HeldOut | None = None) -> ClosedForm:
    if (count := sample.features.shape[1]) > MOST_FEATURES:
        raise TableError(
            f"An equation can take {MOST_FEATURES} inputs, counting each level of a category; this table has {count}. "
            "Choose fewer with --input, or use the estimator auto."
        )
    sample = sample.take(some_rows(len(sample.y), _MOST_ROWS))
    features, y, say = sample.features, sample.y, np.ones(len(sample.y))
    for rows, points, values in smoothed_series(sample) if augment else ():
        # A series and its smoothed points share the say that the series had, since they are the same evidence.
        say[rows] = 0.5
        say = np.r_[say, np.full(len(points), 0.5 * len(rows) / len(points))]
        features, y = np.vstack([features, points]), np.r_[y, values]
    return ClosedForm(_fit(features, y, say), held_out.learners if held_out else ())


def smoothed_series(sample: Sample) -> Iterator[tuple[Indices, Array, Array]]:
    """The paper's augmentation: where rows differ in one input only, ten points on a quadratic through them.

    Each series gives its rows, the new points and their values. The input is the one with the most rows in series.
    """
    features = sample.features
    levels = np.column_stack([_levels(values) for values in features.T])
    found = {column: list(_series(features, levels, column)) for column in np.flatnonzero(sample.numeric).tolist()}
    column = max(found, key=lambda column: sum(map(len, found[column])), default=-1)
    for rows in found.get(column, ()):
        along = features[rows, column]
        points = np.tile(features[rows].mean(axis=0), (POINTS_PER_SERIES, 1))
        points[:, column] = np.linspace(along.min(), along.max(), POINTS_PER_SERIES)
        yield rows, points, np.polynomial.Polynomial.fit(along, sample.y[rows], 2)(points[:, column])


def _levels(values: Array) -> Indices:
    distinct, places = np.unique(values, return_inverse=True)
    return np.asarray(np.r_[0, np.cumsum(np.diff(distinct) > _SAME_LEVEL)][places], np.intp)


def _series(features: Array, levels: Indices, column: int) -> Iterator[Indices]:
    conditions = np.unique(np.where(np.arange(levels.shape[1]) == column, 0, levels), axis=0, return_inverse=True)[1]
    for condition in np.flatnonzero(np.bincount(conditions) >= _SHORTEST_SERIES):
        rows = np.flatnonzero(conditions == condition)
        reach = np.ptp(features[rows], axis=0)
        is_held = (np.delete(reach, column) <= 2.5 * _SAME_LEVEL).all()
        # A long series needs no more points, and could have a shape that a quadratic would spoil.
        if is_held and reach[column] >= _LEAST_COVER and _SHORTEST_SERIES <= len({*levels[rows, column]}) <= 6:
            yield rows


def _fit(features: Array, y: Array, say: Array) -> Network:
    """The best of a few starts. The noise is estimated as the fit goes, and sets how hard the priors pull."""
    centre, scale = float(y.mean()), float(y.std()) or 1.0
    inputs, target = np.column_stack([np.ones(len(y)), 2 * features - 1]), (y - centre) / scale
    units, width = int(np.clip(features.shape[1], FEWEST_UNITS, MOST_UNITS)), inputs.shape[1]
    widths = np.r_[np.full(units * width, _HIDDEN_WIDTH), np.full(units + 1, _OUTPUT_WIDTH)]

    def parts(weights: Array) -> tuple[Array, Array]:
        hidden = np.tanh(inputs @ weights[: units * width].reshape(units, width).T)
        return np.column_stack([np.ones(len(y)), hidden]), weights[units * width :]

    def misses(weights: Array) -> Array:
        return np.asarray(np.sqrt(say) * (np.matmul(*parts(weights)) - target))

    def jacobian(weights: Array) -> Array:
        hidden, output = parts(weights)
        by_unit = (output * (1 - hidden**2))[:, 1:, None] * inputs[:, None, :]
        return np.asarray(np.sqrt(say)[:, None] * np.hstack([by_unit.reshape(len(y), -1), hidden]))

    def refined(weights: Array, noise: float) -> Array:
        return fit_weights(lambda w: misses(w) / noise, lambda w: jacobian(w) / noise, weights, 0 * widths, widths)

    noise, starts = 0.2, np.random.default_rng(0).normal(0, 0.4, (_STARTS, len(widths)))
    weights = min(
        (refined(start, noise) for start in starts),
        key=lambda weights: float(np.sum((misses(weights) / noise) ** 2) + np.sum((weights / widths) ** 2)),
    )
    for _ in range(3):
        # MacKay's count of the weights that the data determine is taken from the degrees of freedom.
        strengths = np.linalg.svdvals(jacobian(weights) * widths / noise) ** 2
        freedom = max(say.sum() - np.sum(strengths / (1 + strengths)), 1)
        noise = max(float(np.sqrt(np.sum(misses(weights) ** 2) / freedom)), _LEAST_NOISE)
        weights = refined(weights, noise)
    hidden, output = weights[: units * width].reshape(units, width), scale * weights[units * width :]
    return Network.from_centred(hidden[:, 1:], hidden[:, 0], output[1:], centre + output[0])
