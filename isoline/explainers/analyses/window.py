"""The region that meets a specification."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from isoline.data.variables import Array, Point
from isoline.errors import BadValueError
from isoline.estimators.model import Model
from isoline.explainers.account import account
from isoline.explainers.curves import Curve, idle, strongest, trace
from isoline.explainers.facts import Facts
from isoline.explainers.local import Prediction, Support, prediction, support
from isoline.explainers.query import Limit, Query
from isoline.explainers.search import Space, joint_chance, shortfall, specification
from isoline.explainers.settings import inside, numeric, without
from isoline.explainers.views import View, choose_axes, views

Test = Callable[[Array], NDArray[np.bool_]]
# Tolerances are given for this many inputs, the strongest. The rest stay at the aim point.
MAX_TOLERANCES = 3
MAX_OTHER_WINDOWS = 3
# A box is tested on a lattice with this many points a side, by its number of dimensions.
_LATTICE = {1: 41, 2: 9, 3: 5}
# A setting with this chance is safe enough that no safer one is sought.
_SAFE = 0.999
# Strides, in shares of an input's range.
_GROWTH, _GROWTH_OF_A_LINE = (0.06, 0.03, 0.012), (0.16, 0.08, 0.04, 0.02, 0.01, 0.005, 0.002)


@dataclass(frozen=True)
class Box:
    """Ranges of inputs inside which every combination qualifies, around the aim point at their centre."""

    aim: Point
    ranges: tuple[Limit, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class WindowFacts(Facts):
    limits: tuple[Limit, ...]
    free: tuple[str, ...]
    # Where the limits are met together with the query's probability.
    box: Box | None
    # Separate windows: further along the one free input, or with another category.
    others: tuple[Box, ...]
    # Failing that, where the means meet them.
    nominal: Box | None
    # The aim point or, if nothing qualifies, the point with the best chance.
    support: Support
    predictions: tuple[Prediction, ...]
    chance: float
    curves: tuple[Curve, ...]
    # Where the window is all of a model's sweep to one side of a value: that limit. The aim point is then at it.
    bound: Limit | None = None
    # False if no backed setting keeps the rules.
    keeps_rules: bool = True

    @property
    def found(self) -> Point:
        return self.support.at

    def over(self, view: View, size: int) -> tuple[Array, Array, Array, dict[str, Array]]:
        """A view's two axes, the chance in % over them (NaN far from any record), and each limited output's mean."""
        model = self.model
        xs, ys = model.input(view.x).grid(size), model.input(view.y).grid(size)
        points = np.tile(model.row(view.held), (size * size, 1))
        points[:, model.column(view.x)], points[:, model.column(view.y)] = np.tile(xs, size), np.repeat(ys, size)
        backed = self.sparse | ~model.sparse(points)
        chance = np.where(backed, 100 * joint_chance(model, list(self.limits), points), np.nan)
        means = {limit.name: model.mean(limit.name, points).reshape(size, size) for limit in self.limits}
        return xs, ys, chance.reshape(size, size), means


def analyse(model: Model, query: Query) -> WindowFacts:
    space, limits = Space.of(model, query), specification(model, query)
    if not limits:
        raise BadValueError(f"A window needs a limit on an output, such as a minimum {model.outputs[0].label}.")
    outputs = tuple(limit.name for limit in limits)

    def chance(x: Array) -> Array:
        return joint_chance(model, limits, x)

    def likely(x: Array) -> NDArray[np.bool_]:
        return chance(x) >= query.chance

    def nominally(x: Array) -> NDArray[np.bool_]:
        return shortfall(model, limits, x) <= 0

    def safety(x: Array) -> Array:
        """Far from the limits every chance rounds to zero, and the shortfall still points the way."""
        return chance(x) - 1e-6 * shortfall(model, limits, x) - space.breach(x)

    chances = chance(space.seeds) * space.keeps_rules
    safest = space.seeds[chances.argmax()] if chances.max() >= max(_SAFE, query.chance) else space.best(safety)
    enough = min(query.chance, chance(safest[None])[0] - 0.01)
    safest = space.settled(safest, outputs, lambda row: space.keeps_rules and chance(row[None])[0] >= enough)
    candidates = np.vstack([safest, space.seeds]) if space.keeps_rules else space.seeds[:0]
    passing = np.r_[likely(safest[None]), chances >= query.chance][: len(candidates)]
    box = _box(space, outputs, candidates[passing], likely)
    bound = _bound(model, box) if box and list(space.names) == [model.card.sweep] else None
    if box and bound:
        box = replace(box, aim={**box.aim, bound.name: bound.high if math.isinf(bound.low) else bound.low})
    row = model.row(box.aim) if box else safest
    nominal = None if box or not len(candidates) else _box(space, outputs, candidates[nominally(candidates)], nominally)
    boxed = tuple(limit.name for found in (box, nominal) if found for limit in found.ranges)
    along_one = outputs if len(space.free) == 1 or len(numeric(model)) < 2 else ()
    return WindowFacts(
        model=model,
        query=query,
        held=without(model.point(space.row), *space.names),
        sparse=space.sparse,
        limits=tuple(limits),
        free=tuple(space.names),
        box=box,
        others=tuple(_others(space, outputs, box, likely)) if box else (),
        nominal=nominal,
        support=support(model, row),
        predictions=tuple(prediction(model, output, row) for output in outputs),
        chance=float(chance(row[None])[0]),
        views=views(model, outputs, choose_axes(model, outputs, row, boxed, tuple(space.names)), row),
        curves=tuple(trace(model, query, output, space.names[0], row) for output in along_one),
        bound=bound,
        keeps_rules=space.keeps_rules,
        account=account(space.plant, row, free=space.free, corners=_lattice(model, box) if box else None),
    )


def _bound(model: Model, box: Box) -> Limit | None:
    """The middle of a window that runs to the end of several powers of ten is nothing to aim for."""
    limit = box.ranges[0]
    variable = model.input(limit.name)
    has_low, has_high = limit.low > variable.low, limit.high < variable.high
    if has_low == has_high:
        return None
    return Limit(limit.name, low=limit.low) if has_low else Limit(limit.name, high=limit.high)


def _box(space: Space, outputs: tuple[str, ...], passing: Array, qualifies: Test) -> Box | None:
    if not len(passing):
        return None
    # No box keeps an equality at every corner, so its inputs stay at the aim point.
    model, pinned = space.model, {column for fence in space.fences if fence.is_equality for column in fence.columns}
    scalars = [name for name in space.names if name in numeric(model) and model.column(name) not in pinned]
    if len(scalars) > MAX_TOLERANCES:
        scalars = strongest(model, outputs, scalars, passing[0])[:MAX_TOLERANCES]
    if len(scalars) > 1:
        needless = idle(model, outputs, scalars, passing[0])
        scalars = [name for name in scalars if name not in needless] or scalars
    columns = sorted(model.column(name) for name in scalars)

    def test(x: Array) -> NDArray[np.bool_]:
        """Only whether all pass is of use, so the cheaper test goes first."""
        allowed = space.allows(x, as_scatter=len(x) > 1)
        return allowed & qualifies(x) if allowed.all() else allowed

    start = space.settled(_most_central(space, passing), outputs, lambda row: bool(test(row[None])[0]))
    corners = _grown(space, start, columns, test)
    middle = [
        variable.unscaled(variable.scaled(ends).mean()) for variable, ends in zip(model.inputs, corners.T, strict=True)
    ]
    centre = space.snap(np.array([middle]))
    # The centre is held to the box's own standard: the start may lie on an edge, with no tolerance.
    aim = centre[0] if (space.allows(centre, as_scatter=True) & qualifies(centre))[0] else start
    # An input with no room on either side is held, like those outside the box.
    columns = [column for column in columns if corners[0, column] < corners[1, column]] or columns
    return Box(model.point(aim), tuple(Limit(model.inputs[c].name, *corners[:, c].tolist()) for c in columns))


def _others(space: Space, outputs: tuple[str, ...], box: Box, qualifies: Test) -> list[Box]:
    model, found = space.model, list[Box]()
    if len(space.free) == len(box.ranges) == 1:
        variable, rest, last = model.inputs[space.free[0]], space.seeds, box
        while len(found) < MAX_OTHER_WINDOWS:
            low, high = variable.scaled(np.array([last.ranges[0].low, last.ranges[0].high]))
            places = variable.scaled(rest[:, space.free[0]])
            rest = rest[(places < low - 0.02) | (places > high + 0.02)]
            if not len(rest) or not (further := _box(space, outputs, rest[qualifies(rest)], qualifies)):
                break
            found.append(last := further)
        return found
    for variable in (model.inputs[column] for column in space.free):
        for level in (level for level in variable.levels if level != box.aim[variable.name]):
            other = replace(box, aim={**box.aim, variable.name: level})
            if space.allows(model.row(other.aim)[None])[0] and qualifies(_lattice(model, other)).all():
                found.append(other)
    return found


def _lattice(model: Model, box: Box) -> Array:
    low, high = np.array([(limit.low, limit.high) for limit in box.ranges]).reshape(-1, 2).T
    return _filled(model.row(box.aim), [model.column(limit.name) for limit in box.ranges], low, high)


def _filled(row: Array, columns: list[int], low: Array, high: Array) -> Array:
    """A lattice of points through a box."""
    axes = [np.linspace(0, 1, _LATTICE[len(columns)] if width else 1) for width in high - low]
    shares = np.array(list(itertools.product(*axes)))
    points = np.tile(row, (len(shares), 1))
    points[:, columns] = low + shares * (high - low)
    return points


def _most_central(space: Space, points: Array) -> Array:
    """The point with the most company, which lies inside the largest patch even if there are several."""
    sample = points[:: 1 + len(points) // 300]
    scaled = np.column_stack([space.model.inputs[column].scaled(sample[:, column]) for column in space.free])
    squares = np.square(scaled[:, None] - scaled).sum(axis=2)
    return np.asarray(sample[np.exp(-squares / (2 * 0.2**2)).sum(axis=1).argmax()])


def _grown(space: Space, start: Array, columns: list[int], test: Test) -> Array:
    """Two opposite corners of a box grown from `start`: on all sides at once, and then on each in turn."""
    corners, sides = np.array([start, start]), list(itertools.product((0, 1), columns))
    growth = _GROWTH if len(columns) > 1 else _GROWTH_OF_A_LINE
    while len(columns) > 1:
        trial = _widened(space, corners, sides, growth[0])
        if (trial == corners).all() or not test(_filled(start, columns, *trial[:, columns])).all():
            break
        corners = trial
    pace = dict.fromkeys(sides, 0)
    while pace:
        for side, column in list(pace):
            trial = _widened(space, corners, [(side, column)], growth[pace[side, column]])
            # Only what is new needs testing: a face or, as a line takes longer strides, the stretch up to it.
            new = trial.copy()
            new[1 - side, column] = (trial if len(columns) > 1 else corners)[side, column]
            fits = (trial != corners).any() and test(_filled(start, columns, *new[:, columns])).all()
            corners = trial if fits else corners
            # Once a stride has failed, the edge is found by halving.
            if (not fits or pace[side, column]) and (slower := pace.pop((side, column)) + 1) < len(growth):
                pace[side, column] = slower
    return corners


def _widened(space: Space, corners: Array, sides: list[tuple[int, int]], share: float) -> Array:
    trial = corners.copy()
    for side, column in sides:
        variable, now = space.model.inputs[column], corners[side, column]
        moved = inside(variable, space.query, variable.unscaled(variable.scaled(now) + (2 * side - 1) * share))
        trial[side, column] = max(now, moved) if side else min(now, moved)
    return trial
