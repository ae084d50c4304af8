"""Limits on formulas of the inputs, and the way back inside them."""

from collections.abc import Callable, Sequence

import numpy as np

from isoline.data.formula import Rule
from isoline.data.variables import Array
from isoline.explainers.plant import Plant, excess
from isoline.explainers.settings import bounds, grain

_PROJECTIONS = 6


class Fence:
    """One rule, as a search that may move the `free` columns sees it from `row`."""

    def __init__(self, plant: Plant, rule: Rule, row: Array, free: Sequence[int]) -> None:
        self.plant, self.rule, inputs = plant, rule, plant.model.inputs
        self.columns = [c for c in map(plant.model.column, plant.sources(rule.of)) if c in free]
        self.grains = np.array([grain(inputs[column], row[column]) for column in self.columns])
        # What the least settable move of each input does to the formula.
        steps = np.abs(self._slopes(row[None])[0] * self.grains)
        self.coarsest = float(steps.max(initial=0))
        self.is_equality = rule.low == rule.high
        # Rounded settings seldom give a ratio exactly, so an equality is met as nearly as they can.
        self._slack = float(steps.min(initial=self.coarsest, where=steps > 0)) / 2 if self.is_equality else 0.0

    def value(self, x: Array) -> Array:
        return self.plant.value(self.rule.of, x)

    def breach(self, x: Array) -> Array:
        """Zero where the rule is kept, and elsewhere in settable steps. A formula with no value keeps no rule."""
        beyond = np.abs(excess(self.value(x), *self.rule.ends))
        return np.nan_to_num(np.where(beyond <= self._slack, 0, beyond) / (self.coarsest or 1.0), nan=1e3)

    def binds(self, x: Array) -> bool:
        """Whether any of the points is within two settable steps of an end."""
        room = np.abs(self.value(x)[:, None] - np.array(self.rule.ends))
        return bool(self.columns) and bool((room <= 2 * self.coarsest).any())

    def projected(self, x: Array) -> Array:
        """A Newton step onto the rule, the shortest in shares of the ranges, by the inputs that have room to move."""
        variables = [self.plant.model.inputs[column] for column in self.columns]
        low, high = np.array([bounds(variable, self.plant.query) for variable in variables]).T
        beyond, now = np.nan_to_num(excess(self.value(x), *self.rule.ends))[:, None], x[:, self.columns]
        slopes = self._slopes(x)
        slopes[np.where(slopes * beyond > 0, now <= low, now >= high)] = 0
        reach = slopes * (high - low) ** 2
        moved = x.copy()
        step = beyond * reach / np.maximum((reach * slopes).sum(axis=1, keepdims=True), 1e-100)
        moved[:, self.columns] = np.clip(now - step, low, high)
        return moved

    def _slopes(self, x: Array) -> Array:
        ahead = np.repeat(x[:, None], len(self.columns), axis=1)
        ahead[:, np.arange(len(self.columns)), self.columns] += self.grains
        values = self.value(ahead.reshape(-1, x.shape[1])).reshape(len(x), -1)
        return np.nan_to_num((values - self.value(x)[:, None]) / self.grains)


def breach(fences: Sequence[Fence], x: Array) -> Array:
    return sum((fence.breach(x) for fence in fences), np.zeros(len(x)))


def brought_inside(fences: Sequence[Fence], points: Array, snap: Callable[[Array], Array]) -> Array:
    """Settable points, with those that break a rule moved onto it where they can be. Optima tend to lie there."""
    outside = breach(fences, points) > 0
    if not outside.any():
        return points
    moved = points[outside]
    for fence in [*fences] * _PROJECTIONS:
        moved = fence.projected(moved)
    moved = snap(moved)
    # Rounding leaves about half of them a step outside.
    missed = breach(fences, moved)
    for column, step in ((c, s * g) for f in fences for c, g in zip(f.columns, f.grains, strict=True) for s in (-1, 1)):
        if not missed.any():
            break
        trial = snap(moved + step * (np.arange(moved.shape[1]) == column))
        after = breach(fences, trial)
        moved[after < missed], missed = trial[after < missed], np.minimum(after, missed)
    return np.vstack([points[~outside], moved])
