"""Input values that an engineer could set. Analyses compute at these, so a printed point is the computed point."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from isoline.data.variables import Array, Point, Variable
from isoline.estimators.model import Model
from isoline.explainers.query import Query

# Extremes lie where a fit is least sure, so analyses keep off the thinnest part of a table's records.
FRINGE_PERCENTILE = 3


def grain(variable: Variable, values: Array) -> Array:
    """The step between tidy values."""
    size = np.maximum(values, variable.low) if variable.log else np.asarray(variable.span or 1.0)
    return np.asarray(10.0 ** (np.floor(np.log10(size)) - 2))


def tidy(variable: Variable, values: Array) -> Array:
    """Rounded to a hundredth of the range or finer, or to three figures on a log scale."""
    if variable.levels:
        return np.round(values)
    scale = 1 / grain(variable, values)
    return np.asarray(np.round(np.round(values * scale) / scale, 12 - math.ceil(math.log10(variable.span or 1.0))))


def rounded(variable: Variable, values: Array, coarser: int = 10) -> Array:
    """For a value that is ours to pick: a figure fewer than a tidy one has or, with `coarser` 100, two fewer."""
    step = coarser * grain(variable, values)
    return tidy(variable, values if variable.levels else np.round(values / step) * step)


def bounds(variable: Variable, query: Query) -> tuple[float, float]:
    """The input's range, cut to the query's limits on it."""
    limits = [limit for limit in query.limits if limit.name == variable.name]
    low = max([variable.low, *(limit.low for limit in limits)])
    return low, max(low, min([variable.high, *(limit.high for limit in limits)]))


def inside(variable: Variable, query: Query, values: Array) -> Array:
    """Tidy values within the bounds. A bound with many digits gives way to the tidy value just inside it."""
    if allowed := [variable.encode(level) for level in query.choices.get(variable.name, ())]:
        return np.where(np.isin(values, allowed), values, allowed[0])
    return np.asarray(np.clip(tidy(variable, values), *_tidy_ends(variable, *bounds(variable, query))))


@lru_cache(maxsize=1024)
def _tidy_ends(variable: Variable, low: float, high: float) -> tuple[float, float]:
    ends = np.array([low, high])
    inward = tidy(variable, variable.unscaled(variable.scaled(ends) + np.array([0.005, -0.005])))
    short = np.array([float(f"{end:.4g}") == end for end in ends])
    first, last = np.where(short | (inward[0] > inward[1]), ends, np.clip(inward, low, high))
    return float(first), float(last)


def steps(variable: Variable, query: Query, size: int) -> Array:
    """Up to `size` tidy values, evenly spread from one bound to the other."""
    if variable.levels:
        return np.unique(inside(variable, query, variable.grid(size)))
    first, last = variable.scaled(np.array(bounds(variable, query)))
    values = variable.unscaled(np.linspace(first, last, size))
    values[0], values[-1] = variable.low - variable.span, variable.high + variable.span
    return np.unique(inside(variable, query, values))


def backing(model: Model, points: Array) -> NDArray[np.int_]:
    """0 far from any record, 1 on the fringe of a table's records, and 2 among them."""
    near = ~model.sparse(points)
    among = near & (model.density(points) >= FRINGE_PERCENTILE) if model.card.from_table else near
    return np.asarray(near.astype(int) + among)


def along(row: Array, column: int, values: Array) -> Array:
    """Copies of one point that differ in one input."""
    points = np.tile(row, (len(values), 1))
    points[:, column] = values
    return points


def without(point: Point, *names: str) -> Point:
    return {name: value for name, value in point.items() if name not in names}


def numeric(model: Model) -> list[str]:
    return [variable.name for variable in model.inputs if not variable.levels]
