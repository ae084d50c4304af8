"""The best point under limits, and the trade-off between outputs."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from isoline.data.variables import Array, Point
from isoline.errors import BadValueError
from isoline.estimators.model import Model
from isoline.explainers.account import Account, account
from isoline.explainers.as_data import NOT_DATA
from isoline.explainers.curves import Curve, idle, trace
from isoline.explainers.facts import Facts
from isoline.explainers.local import Prediction, Support, prediction, support
from isoline.explainers.moves import Move, move
from isoline.explainers.plant import named
from isoline.explainers.query import Goal, Limit, Query
from isoline.explainers.search import Score, Space, joint_chance, shortfall, specification
from isoline.explainers.settings import without
from isoline.explainers.views import choose_axes, views

# A missed limit outweighs any gain in a goal, each measured in shares of its output's range.
_PENALTY = 1e6
_PATIENCE = 2
_NO_CHANCE = 1e-6


@dataclass(frozen=True)
class Optimum:
    """The best point for one output or aim or, with `output` None, the most even compromise between the goals."""

    output: str | None
    support: Support
    predictions: tuple[Prediction, ...]
    # False if no point meets the limits. This one then comes closest.
    feasible: bool
    chance: float | None
    # From the typical case, in the output optimised.
    gain: Move | None
    account: Account


@dataclass(frozen=True, eq=False, kw_only=True)
class OptimiseFacts(Facts):
    goals: dict[str, Goal]
    limits: tuple[Limit, ...]
    free: tuple[str, ...]
    # One for each goal, then the compromise if there are several.
    optima: tuple[Optimum, ...]
    # The first two goals' means at the candidates, and at those that no other candidate beats on both.
    cloud: Array = field(metadata=NOT_DATA)
    front: Array
    curves: tuple[Curve, ...]
    # False if no backed setting keeps the rules.
    keeps_rules: bool

    @property
    def found(self) -> Point:
        return self.optima[-1].support.at


class _Search:
    """The goals and limits of one query as scores, each in shares of its quantity's range."""

    def __init__(self, space: Space, goals: dict[str, Goal], limits: list[Limit]) -> None:
        self.space, self.goals, self.limits = space, goals, limits
        self.model, self.aims = space.model, space.query.aims
        self._spans = {variable.name: variable.span for variable in self.model.outputs}
        self._spans |= {name: float(np.ptp(np.nan_to_num(self.level(name, space.seeds)))) for name in self.aims}

    def level(self, name: str, x: Array) -> Array:
        return self.space.plant.value(named(name), x) if name in self.aims else self.model.mean(name, x)

    def merit(self, name: str, x: Array) -> Array:
        signed = self.level(name, x) * (1 if self.goals[name] == "max" else -1) / (self._spans[name] or 1.0)
        return np.nan_to_num(signed, nan=-_PENALTY)

    def merits(self, x: Array) -> Array:
        return np.column_stack([self.merit(name, x) for name in self.goals])

    def missed(self, x: Array) -> Array:
        """The cheapest setting sits on its limits, where half of all tests would fail, so it must make a chance."""
        if not (self.aims and self.limits):
            return shortfall(self.model, self.limits, x) + self.space.breach(x)
        chance = joint_chance(self.model, self.limits, x)
        missed = np.maximum(0, self.space.query.chance - chance)
        # Where the chance rounds to nothing, the means still point the way.
        if (hopeless := chance < min(_NO_CHANCE, self.space.query.chance)).any():
            missed[hopeless] += shortfall(self.model, self.limits, x[hopeless])
        return missed + self.space.breach(x)

    def best(self, merit: Score, names: tuple[str, ...]) -> Array:
        space, outputs = self.space, tuple(name for name in names if name not in self.aims)
        aims = [name for name in names if name in self.aims]

        def missed(row: Array) -> float:
            return float(self.missed(row[None])[0])

        def score(x: Array) -> Array:
            return merit(x) - _PENALTY * self.missed(x)

        def is_as_good(row: Array) -> bool:
            is_as_cheap = all(self.merit(name, row[None])[0] >= self.merit(name, found[None])[0] for name in aims)
            return is_as_cheap and (not (now := missed(row)) or now <= missed(found))

        found = space.best(score, _PATIENCE, merit) if self.limits and not outputs else space.best(score)
        # A search exploits an input that does nothing, so it runs again without those.
        # To bear on a cost, a rule or a tie is to do something.
        bound = {*space.ties.tied, *(column for fence in space.fences for column in fence.columns)}
        bound |= {self.model.column(source) for name in aims for source in space.plant.sources(named(name))}
        loose = [self.model.inputs[column].name for column in space.free if column not in bound]
        needless = idle(self.model, (*outputs, *(limit.name for limit in self.limits)), loose, found)
        if needless == space.names:
            found = space.snap(space.row[None])[0]
        elif (leaner := space.without(needless)) is not space:
            found = min(leaner.best(score), found, key=missed)
        return space.settled(found, outputs, is_as_good)


def analyse(model: Model, query: Query) -> OptimiseFacts:
    space, limits = Space.of(model, query), specification(model, query)
    goals = {**query.aims, **query.goals} or _usual_goals(model, query, limits)
    search = _Search(space, goals, limits)
    rows: dict[str | None, Array] = {name: search.best(partial(search.merit, name), (name,)) for name in goals}
    cloud = front = np.empty((0, 2))
    if len(goals) > 1:
        ends = search.merits(np.array(list(rows.values())))
        worst, reach = ends.min(axis=0), np.maximum(np.ptp(ends, axis=0), 1e-9)
        rows[None] = search.best(lambda x: ((search.merits(x) - worst) / reach).min(axis=1), tuple(goals))
        candidates = np.vstack([space.seeds[search.missed(space.seeds) == 0], *rows.values()])
        cloud = np.column_stack([search.level(name, candidates) for name in list(goals)[:2]])
        front = cloud[_unbeaten(search.merits(candidates)[:, :2])]
    optima = tuple(_optimum(search, name, row) for name, row in rows.items())
    found = list(rows.values())[-1]
    axes = choose_axes(model, query.outputs, found, tuple(space.names))
    along_one = query.outputs if len(space.free) == 1 or not axes else ()
    return OptimiseFacts(
        model=model,
        query=query,
        held=without(model.point(space.row), *space.names),
        sparse=space.sparse,
        goals=goals,
        limits=tuple(limits),
        free=tuple(space.names),
        optima=optima,
        account=optima[-1].account,
        keeps_rules=space.keeps_rules,
        cloud=cloud,
        front=front,
        views=views(model, query.outputs, axes, found),
        curves=tuple(trace(model, query, output, space.names[0], found) for output in along_one),
    )


def _usual_goals(model: Model, query: Query, limits: list[Limit]) -> dict[str, Goal]:
    unlimited = [name for name in query.outputs if all(limit.name != name for limit in limits)] or query.outputs
    for name in unlimited:
        if not model.output(name).better:
            raise BadValueError(f"Say whether {model.output(name).label} should be highest or lowest.")
    return {name: "max" if model.output(name).better == "higher" else "min" for name in unlimited}


def _optimum(search: _Search, output: str | None, row: Array) -> Optimum:
    model, space, limits = search.model, search.space, search.limits
    return Optimum(
        output,
        support(model, row),
        tuple(prediction(model, name, row) for name in space.query.outputs),
        feasible=bool(search.missed(row[None])[0] == 0),
        chance=float(joint_chance(model, limits, row[None])[0]) if limits else None,
        gain=move(model, output, space.snap(space.row[None]), row) if output and output not in search.aims else None,
        account=account(space.plant, row, space.row, space.free),
    )


def _unbeaten(merits: Array) -> list[int]:
    order = np.lexsort((-merits[:, 1], -merits[:, 0]))
    second = merits[order, 1]
    return list(order[second > np.r_[-np.inf, np.maximum.accumulate(second)[:-1]]])
