"""Searching the settings that records back, for optima and windows."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from isoline.data.variables import Array
from isoline.errors import BadValueError
from isoline.estimators.model import Model
from isoline.explainers.fences import Fence, breach, brought_inside
from isoline.explainers.plant import Plant
from isoline.explainers.query import Limit, Query
from isoline.explainers.settings import backing, inside, steps
from isoline.explainers.ties import Ties
from isoline.explainers.validation import is_output

Score = Callable[[Array], Array]
_GRID_SIDES = {1: 401, 2: 41}
_SEEDS = 600
# The cloud around the leaders shrinks through these shares of each input's range.
_RADII = (0.2, 0.1, 0.05, 0.025, 0.012, 0.006, 0.003)
_LEADERS, _CLOUD = 4, 40


@dataclass(frozen=True, eq=False)
class Space:
    """The points that a query leaves open: `row`, with any values in the `free` columns."""

    model: Model
    query: Query
    row: Array
    free: list[int]

    @classmethod
    def of(cls, model: Model, query: Query) -> "Space":
        names = query.inputs or Plant(model, query).choosable
        if not names:
            raise BadValueError("Every input is fixed or given, so there is nothing to choose. Name one to vary.")
        return cls(model, query, model.row(query.at), [model.column(name) for name in names])

    @property
    def names(self) -> list[str]:
        return [self.model.inputs[column].name for column in self.free]

    @cached_property
    def plant(self) -> Plant:
        return Plant(self.model, self.query)

    @cached_property
    def fences(self) -> list[Fence]:
        """The rules that the free inputs bear on. A map shows all of its surface, and only draws them."""
        rules = self.plant.rules if self.query.kind != "map" else ()
        return [fence for rule in rules if (fence := Fence(self.plant, rule, self.row, self.free)).columns]

    def breach(self, points: Array) -> Array:
        return breach(self.fences, points)

    def fenced(self, points: Array) -> Array:
        """Distinct settable points, inside the rules where they can be brought there."""
        return np.unique(brought_inside(self.fences, self.snap(points), self.snap), axis=0)

    def snap(self, points: Array) -> Array:
        snapped = np.tile(self.row, (len(points), 1))
        for column in self.free:
            values = np.where(np.isnan(points[:, column]), self.row[column], points[:, column])
            snapped[:, column] = inside(self.model.inputs[column], self.query, values)
        return snapped

    @cached_property
    def _candidates(self) -> Array:
        """A grid over one or two inputs, or else the records' own settings."""
        if not (side := _GRID_SIDES.get(len(self.free))):
            return np.unique(self.snap(np.vstack([self.row, self._sample_of_records()])), axis=0)
        axes = [steps(self.model.inputs[column], self.query, side) for column in self.free]
        points = np.tile(self.row, (int(np.prod([len(axis) for axis in axes])), 1))
        points[:, self.free] = list(itertools.product(*axes))
        return points

    @cached_property
    def ties(self) -> Ties:
        return Ties(self.model)

    def _backing(self, points: Array) -> NDArray[np.int_]:
        """3 among the records and keeping their ties, which one or two free inputs cannot be asked to."""
        levels = backing(self.model, points)
        return np.asarray(levels + (levels == 2) * (self.ties.kept(points) if len(self.free) > 2 else True))

    @cached_property
    def _standard(self) -> tuple[int, Array]:
        """The best backing that the held values and the rules leave room for, and the candidates that have it."""
        points = self.fenced(self._candidates) if self.fences else self._candidates
        points = points[self.breach(points) == 0]
        levels = self._backing(points) if len(points) else np.zeros(0, int)
        if self.fences and not levels.any():
            unfenced = self._backing(self._candidates)
            if unfenced.any() or not len(points):
                points, levels = self._candidates, unfenced
        return int(levels.max()), points[levels == levels.max()]

    @cached_property
    def keeps_rules(self) -> bool:
        """False if no backed setting keeps them. The space is then that without the rules."""
        return not self.breach(self.seeds).any()

    @property
    def seeds(self) -> Array:
        return self._standard[1]

    @property
    def sparse(self) -> bool:
        return self._standard[0] == 0

    def allows(self, points: Array, *, as_scatter: bool = False) -> NDArray[np.bool_]:
        """A setting keeps the records' ties, but scatter around it need not."""
        is_kept = self.breach(points) == 0 if self.keeps_rules else True
        return (self._backing(points) >= (min(self._standard[0], 2) if as_scatter else self._standard[0])) & is_kept

    def best(self, score: Score, patience: int = 1, ceiling: Score | None = None) -> Array:
        """The highest-scoring setting, refined from the best seeds without leaving the data.

        Creeping along a limit takes `patience`: that many rounds at each radius.
        A `ceiling` is quick and never below the score, so it rules points out before the model is asked.
        """
        random = np.random.default_rng(0)
        points, scores = self.seeds, score(self.seeds)
        for radius in np.repeat(_RADII, patience):
            leaders = np.argsort(-scores, kind="stable")[:_LEADERS]
            cloud = self._scatter(points[leaders], radius, random)
            cloud = cloud[ceiling(cloud) > scores[leaders[-1]]] if ceiling else cloud
            cloud = cloud[self.allows(cloud)] if len(cloud) else cloud
            points, scores = np.vstack([points[leaders], cloud]), scores[leaders]
            if len(cloud):
                scores = np.r_[scores, score(cloud)]
        return np.asarray(points[scores.argmax()])

    def without(self, names: list[str]) -> "Space":
        """With those inputs held, unless that leaves nothing to vary or only points that are less well backed."""
        free = [column for column, name in zip(self.free, self.names, strict=True) if name not in names]
        if not free or free == self.free:
            return self
        smaller = Space(self.model, self.query, self.snap(self.row[None])[0], free)
        return smaller if smaller._standard[0] >= self._standard[0] else self

    def settled(self, best: Array, outputs: tuple[str, ...], acceptable: Callable[[Array], bool]) -> Array:
        """Inputs whose departure from the typical case the data cannot justify go back to it."""
        typical, settled = self.snap(self.row[None])[0], best
        for column in self.free if self.model.card.from_table else ():
            trial = settled.copy()
            trial[column] = typical[column]
            if trial[column] == settled[column] or not self.allows(trial[None])[0]:
                continue
            changes = (self.model.change(output, best[None], trial[None]) for output in outputs)
            # Moved alone, a tied input leaves the records, where no loss is clear however large it is.
            losses = (~change.flat if column in self.ties.tied else change.clear for change in changes)
            if not any(loss[0] for loss in losses) and acceptable(trial):
                settled = trial
        return settled

    def _scatter(self, leaders: Array, radius: float, random: np.random.Generator) -> Array:
        cloud = np.repeat(leaders, _CLOUD, axis=0)
        # Among many inputs, moving them all at once nearly always leaves the data.
        moving = random.random(cloud.shape) < max(0.7 if len(self.free) < 4 else 0.0, 2.5 / len(self.free))
        for column in self.free:
            variable = self.model.inputs[column]
            if not variable.levels:
                shift = moving[:, column] * random.normal(0, radius, len(cloud))
                cloud[:, column] = variable.unscaled(variable.scaled(cloud[:, column]) + shift)
        return self.fenced(cloud)

    def _sample_of_records(self) -> Array:
        """An even sample, with the records at both ends of each output, where optima lie."""
        records = self.model.records
        chosen = [np.linspace(0, len(records.x) - 1, _SEEDS).astype(int)]
        for results in (*records.y.T, *-records.y.T):
            chosen.append(np.argsort(results)[: _SEEDS // 12])
        return np.asarray(records.x[np.unique(np.concatenate(chosen))])


def specification(model: Model, query: Query) -> list[Limit]:
    """The query's limits on outputs, one an output."""
    merged: dict[str, Limit] = {}
    for limit in query.limits:
        if is_output(model, limit.name):
            other = merged.get(limit.name, limit)
            merged[limit.name] = Limit(limit.name, max(limit.low, other.low), min(limit.high, other.high))
    for limit in merged.values():
        if limit.low > limit.high:
            raise BadValueError(f"The limits on {limit.name} contradict each other. Drop one of them.")
    return list(merged.values())


def shortfall(model: Model, limits: list[Limit], x: Array) -> Array:
    """By how much the means miss the limits, in shares of the outputs' ranges. Zero where all are met."""
    total = np.zeros(len(x))
    for limit in limits:
        mean = model.mean(limit.name, x)
        total += np.maximum(0, np.maximum(limit.low - mean, mean - limit.high)) / model.output(limit.name).span
    return total


def joint_chance(model: Model, limits: list[Limit], x: Array) -> Array:
    """The chance that a new test meets every limit, taking the outputs' errors as independent."""
    return np.asarray(np.prod([model.chance(limit.name, x, limit.low, limit.high) for limit in limits], axis=0))
