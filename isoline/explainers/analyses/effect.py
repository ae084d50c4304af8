"""Direction, slope and shape along one input."""

import math
from dataclasses import dataclass

import numpy as np

from isoline.data.variables import Array
from isoline.errors import BadValueError
from isoline.estimators.model import Model
from isoline.explainers.curves import Curve, overall, partner, stretches, strongest, swing, trace
from isoline.explainers.facts import Facts
from isoline.explainers.gaps import Tail, tails
from isoline.explainers.local import Gradient, gradient
from isoline.explainers.moves import Move, disagree, move, moves, range_z
from isoline.explainers.query import Query
from isoline.explainers.settings import along, inside, rounded, without
from isoline.explainers.views import choose_axes, views

MAX_UNNAMED_INPUTS = 3
# One-sided, at 5%.
CONFOUNDING_Z = 1.645
# An interaction, or a bend, is worth a sentence when it changes the effect by more than this share.
INTERACTION_SHARE, BEND_SHARE = 0.3, 0.45


@dataclass(frozen=True)
class Interaction:
    """The same move at two values of another input."""

    other: str
    low: Move
    high: Move
    sparse: bool


@dataclass(frozen=True, eq=False)
class Effect:
    curve: Curve
    # From end to end or, for a category, from one extreme level to the other.
    overall: Move
    stretches: tuple[Move, ...]
    # At the stated value of the input, if there is one.
    local: Gradient | None = None
    # Near the two ends, where the curve goes one way but bends.
    bend: tuple[Gradient, Gradient] | None = None
    interaction: Interaction | None = None
    # The same move with the other inputs ignored, where that goes the opposite way.
    confounded: Move | None = None
    # Another input that moves closely with this one in the records, and their correlation.
    partner: tuple[str, float] | None = None
    # Long parts of the input's range that few records reach.
    tails: tuple[Tail, ...] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class EffectFacts(Facts):
    effects: tuple[Effect, ...]


def analyse(model: Model, query: Query) -> EffectFacts:
    if len(query.end) > 1:
        raise BadValueError("An effect can be compared at two values of one other input. Vary one of them at a time.")
    row = model.row(query.at)
    everything = [variable.name for variable in model.inputs]
    names = query.inputs or tuple(strongest(model, query.outputs, everything, row)[:MAX_UNNAMED_INPUTS])
    effects = tuple(effect_of(model, query, output, name, row) for name in names for output in query.outputs)
    varied = [name for name in names if name not in query.at] if len(names) == 1 else []
    at_sparse_point = any(effect.local for effect in effects) and bool(model.sparse(row[None])[0])
    return EffectFacts(
        model=model,
        query=query,
        held=without(model.point(row), *varied),
        sparse=at_sparse_point or any(e.curve.sparse or (e.interaction and e.interaction.sparse) for e in effects),
        effects=effects,
        views=views(model, query.outputs, choose_axes(model, query.outputs, row, names, tuple(query.at)), row),
    )


def effect_of(model: Model, query: Query, output: str, name: str, row: Array) -> Effect:
    curve = trace(model, query, output, name, row)
    if model.input(name).levels:
        extremes = swing(model, curve)
        ends = np.array([model.row(extremes.start), model.row(extremes.end)])
        return Effect(curve, extremes, (extremes,), interaction=_interaction(model, query, curve, ends))
    whole, parts = overall(model, curve), stretches(model, curve)
    ends = curve.points[[curve.covered[0], curve.covered[-1]]]
    return Effect(
        curve,
        whole,
        tuple(parts),
        local=gradient(model, output, name, row) if name in query.at else None,
        bend=_bend(model, curve) if len(parts) == 1 and whole.clear else None,
        interaction=_interaction(model, query, curve, ends),
        confounded=_confounded(model, curve, whole),
        partner=partner(model, name),
        tails=tuple(tail for tail in tails(model, output, name) if tail.is_long),
    )


def _bend(model: Model, curve: Curve) -> tuple[Gradient, Gradient] | None:
    """Taken a sixth of the way in from each end, since a fit is least sure of its slope at the very ends."""
    variable, inset = model.input(curve.input), len(curve.covered) // 6
    near = curve.x[[curve.covered[inset], curve.covered[~inset]]]
    if variable.log and near[1] > 10 * near[0]:
        near = np.clip(rounded(variable, near, 100), *curve.x[[curve.covered[0], curve.covered[-1]]])
    places = along(curve.points[0], model.column(curve.input), near)
    first, last = (gradient(model, curve.output, curve.input, place) for place in places)
    scale = variable.span / first.step
    stderr = scale * math.hypot(first.stderr, last.stderr)
    bends = disagree(model, curve.output, scale * first.mean, scale * last.mean, stderr, BEND_SHARE)
    return (first, last) if bends or variable.log else None


def _interaction(model: Model, query: Query, curve: Curve, ends: Array) -> Interaction | None:
    """The comparison that was asked for, or else the unstated input that changes the effect most, if any does."""

    def at_values(other: str, values: Array) -> tuple[list[Move], list[bool]]:
        starts, finishes = (along(end, model.column(other), values) for end in ends)
        middles = starts if model.input(curve.input).levels else (starts + finishes) / 2
        return moves(model, curve.output, starts, finishes), model.sparse(middles).tolist()

    for name, value in without(query.end, curve.input).items():
        (low, high), sparse = at_values(name, np.array([ends[0, model.column(name)], model.input(name).encode(value)]))
        return Interaction(name, low, high, any(sparse))
    found = []
    for other in (v for v in model.inputs if v.name != curve.input and v.name not in query.at):
        usual = np.nanpercentile(model.records.x[:, model.column(other.name)], [10, 90])
        usual = rounded(other, usual, 100) if other.log and usual[1] > 10 * usual[0] else usual
        tried, sparse = at_values(other.name, other.grid(0) if other.levels else inside(other, query, usual))
        if len(backed := [one for one, is_far in zip(tried, sparse, strict=True) if not is_far]) < 2:
            continue
        extremes = min(backed, key=lambda one: one.size), max(backed, key=lambda one: one.size)
        low, high = sorted(extremes, key=backed.index)
        stderr = math.hypot(low.stderr, high.stderr) * range_z(len(backed), len(model.inputs) - 1) / range_z(2)
        if (low.clear or high.clear) and disagree(model, curve.output, low.size, high.size, stderr, INTERACTION_SHARE):
            found.append(Interaction(other.name, low, high, sparse=False))
    return max(found, key=lambda pair: abs(pair.high.size - pair.low.size), default=None)


def _confounded(model: Model, curve: Curve, whole: Move) -> Move | None:
    if not model.card.from_table or not whole.clear or len(model.inputs) == 1:
        return None
    start, end = (
        model.row({curve.input: point[curve.input]}, ignore_others=True) for point in (whole.start, whole.end)
    )
    ignored = move(model, curve.output, start, end)
    results = model.levelled(curve.output)
    values = model.records.x[:, model.column(curve.input)]
    known = ~np.isnan(results + values)
    # The records' own trend must be beyond chance, counted in heats.
    trend = np.corrcoef(values[known], results[known]).flat[1] * math.sqrt(len(np.unique(model.records.groups[known])))
    if not trend * math.copysign(1, whole.size) < -CONFOUNDING_Z:
        return None
    return ignored if ignored.size * whole.size < 0 and abs(ignored.size) > model.flat_swing(curve.output) else None
