"""What a setting means for the plant: its cost, its derived columns, and how it stands against each limit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from isoline.data.formula import Rule
from isoline.data.variables import Array, Point
from isoline.explainers.fences import Fence
from isoline.explainers.plant import Plant, Reason, named, recipe_specs
from isoline.explainers.query import COST, Limit


@dataclass(frozen=True)
class Tally:
    """The cost or a derived column, and what it was at the start."""

    name: str
    value: float
    before: float | None


@dataclass(frozen=True)
class Standing:
    rule: Rule
    value: float
    state: Literal["kept", "binds", "broken"]


@dataclass(frozen=True)
class Account:
    at: Point = field(default_factory=dict)
    start: Point = field(default_factory=dict)
    tallies: tuple[Tally, ...] = ()
    standings: tuple[Standing, ...] = ()
    costs: dict[str, float] = field(default_factory=dict)
    # The inputs that the cost counts as free.
    unpriced: tuple[str, ...] = ()
    left_alone: dict[str, Reason] = field(default_factory=dict)
    # The recipe's specifications that a search was not asked to meet and misses, each with the prediction.
    off_spec: tuple[tuple[Limit, float], ...] = ()


def account(
    plant: Plant, row: Array, start: Array | None = None, free: Sequence[int] = (), corners: Array | None = None
) -> Account:
    """`free` are the columns that a search chose. A limit binds a window if it is reached at one of its `corners`."""
    model, query = plant.model, plant.query
    tallies = []
    derived = [derived.variable.name for derived in model.card.practice.derived]
    for name in dict.fromkeys([COST] * bool(plant.costs) + derived + list(query.aims)):
        value = float(plant.value(named(name), row[None])[0])
        before = math.nan if start is None else float(plant.value(named(name), start[None])[0])
        is_news = not math.isclose(value, before) or name in (COST, *query.computed, *query.aims)
        if math.isfinite(value) and is_news:
            tallies.append(Tally(name, value, before if math.isfinite(before) else None))
    standings = []
    for fence in (Fence(plant, rule, row, free) for rule in plant.rules):
        if math.isfinite(value := float(fence.value(row[None])[0])):
            binds = fence.binds(row[None] if corners is None else corners)
            standings.append(
                Standing(fence.rule, value, "broken" if fence.breach(row[None])[0] else "binds" if binds else "kept")
            )
    priced = {*plant.sources(named(COST)), *plant.costs, *plant.left_alone, *model.card.practice.test_conditions}
    at, before_at = model.point(row), {} if start is None else model.point(start)
    in_play = [v.name for v in model.inputs if not v.levels or (before_at and before_at.get(v.name) != at.get(v.name))]
    limited = {limit.name for limit in query.limits}
    specs = [spec for name, spec in recipe_specs(model).items() if free and name not in limited]
    means = [(spec, float(model.mean(spec.name, row[None])[0])) for spec in specs]
    return Account(
        at,
        before_at,
        tuple(tallies),
        tuple(standings),
        plant.costs,
        tuple(name for name in in_play if plant.costs and name not in priced),
        plant.left_alone if free else {},
        tuple((spec, mean) for spec, mean in means if not spec.low <= mean <= spec.high),
    )
