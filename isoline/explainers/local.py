"""What a model says at one point: its prediction, the data behind it, and the gradients of all three grids."""

from dataclasses import dataclass

import numpy as np

from isoline.data.variables import Array, Point
from isoline.estimators.model import Z90, Model
from isoline.explainers.moves import Trend, disagree, trend_of

NEIGHBOURS = 5


@dataclass(frozen=True)
class Prediction:
    output: str
    at: Point
    mean: float
    std: float
    low: float
    high: float
    # What the measurements nearby point to, where they disagree with the model.
    measured: float | None


@dataclass(frozen=True)
class Support:
    at: Point
    density: float
    nearby: float
    sparse: bool


@dataclass(frozen=True)
class Gradient:
    """Changes of the mean, the standard deviation and the density percentile, per `step` of the input."""

    output: str
    input: str
    at: Point
    step: float
    mean: float
    stderr: float
    trend: Trend
    std: float
    density: float
    # The measurements' slope and its standard error, where they disagree with the model.
    measured: tuple[float, float] | None


def prediction(model: Model, output: str, row: Array) -> Prediction:
    x = row[None]
    mean, (low, high) = float(model.mean(output, x)[0]), model.interval(output, x)
    measured = _measured(model, output, row, mean, float(high[0] - low[0]) / 2)
    std = float(model.std(output, x)[0])
    return Prediction(output, model.point(row), mean, std, float(low[0]), float(high[0]), measured)


def support(model: Model, row: Array) -> Support:
    x = row[None]
    return Support(model.point(row), float(model.density(x)[0]), float(model.nearby(x)[0]), bool(model.sparse(x)[0]))


def gradient(model: Model, output: str, name: str, row: Array) -> Gradient:
    variable, column, x = model.input(name), model.column(name), row[None]
    step, slope = variable.step(row[column]), model.slope(output, x, column)
    measured = None
    if model.measured:
        other, span = model.measured.slope(output, x, column), variable.span
        if disagree(model, output, span * other.size[0], span * slope.size[0], span * other.stderr[0]):
            measured = float(step * other.size[0]), float(step * other.stderr[0])
    return Gradient(
        output,
        name,
        model.point(row),
        step,
        mean=float(step * slope.size[0]),
        stderr=float(step * slope.stderr[0]),
        trend=trend_of(slope),
        std=float(step * model.finite_difference(lambda points: model.std(output, points), x, column)[0]),
        density=float(step * model.density_slope(x, column)[0]),
        measured=measured,
    )


def distances(model: Model, row: Array, records: Array) -> Array:
    """From a point to each record, with inputs scaled to their ranges. Another category is a whole range away."""
    squares = np.zeros(len(records))
    for variable, value, column in zip(model.inputs, row, records.T, strict=True):
        if not np.isnan(value):
            gaps = column != value if variable.levels else variable.scaled(column) - variable.scaled(value)
            squares += np.nan_to_num(np.square(gaps, dtype=float), nan=1.0)
    return np.sqrt(squares)


def nearest(model: Model, output: str, row: Array) -> tuple[Array, Array]:
    """The inputs and results of the closest records in which the output was measured, at the latest level."""
    results = model.levelled(output)
    known = np.flatnonzero(~np.isnan(results))
    closest = known[np.argsort(distances(model, row, model.records.x[known]), kind="stable")[:NEIGHBOURS]]
    return model.records.x[closest], results[closest]


def _measured(model: Model, output: str, row: Array, mean: float, reach: float) -> float | None:
    x = row[None]
    if model.sparse(x)[0] or np.isnan(row).any():
        return None
    if model.measured:
        value, reach = float(model.measured.mean(output, x)[0]), Z90 * float(model.measured.test_spread(output, x)[0])
    else:
        records, results = nearest(model, output, row)
        if len(results) < NEIGHBOURS:
            return None
        value = mean + float(np.mean(results - model.mean(output, records)))
    return value if abs(value - mean) > max(reach, model.flat_swing(output)) else None
