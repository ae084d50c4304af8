"""What happens from one point to another."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from isoline.data.variables import Array
from isoline.errors import BadValueError
from isoline.estimators.features import some_rows
from isoline.estimators.model import Model
from isoline.explainers.account import account
from isoline.explainers.curves import Curve, trace
from isoline.explainers.facts import Facts
from isoline.explainers.local import Prediction, prediction
from isoline.explainers.moves import Move, move
from isoline.explainers.plant import Plant
from isoline.explainers.query import Query
from isoline.explainers.settings import along, steps, without
from isoline.explainers.swaps import after_swap

_SWEEP_POINTS = 501
_MOST_STARTS, _FEWEST_STARTS = 300, 10


@dataclass(frozen=True, eq=False, kw_only=True)
class ChangeFacts(Facts):
    moved: tuple[str, ...]
    moves: tuple[Move, ...]
    before: tuple[Prediction, ...]
    after: tuple[Prediction, ...]
    # Along the input that moved, if only one did.
    curves: tuple[Curve, ...]
    # The model's sweep, if no value was stated for it. The moves are then where the first output differs most.
    swept: str = ""
    # For an output that the same move takes the other way from many records: the middle half of its changes there.
    elsewhere: Mapping[str, tuple[float, float]] = field(default_factory=dict)


def analyse(model: Model, query: Query) -> ChangeFacts:
    start = model.row({**query.at, **query.start})
    end = model.row({**query.at, **query.start, **query.end})
    moved = tuple(variable.name for variable, a, b in zip(model.inputs, start, end, strict=True) if a != b)
    if not moved:
        raise BadValueError("The two points are the same. Give a different value for one input.")
    swept = "" if model.card.sweep in {*query.at, *query.start, *query.end} else model.card.sweep
    if swept:
        start, end = _widest_apart(model, query, start, end)
    moves = tuple(move(model, output, start, end) for output in query.outputs)
    along_one = query.outputs if len(moved) == 1 else ()
    return ChangeFacts(
        model=model,
        query=query,
        held=without(model.point(start), *moved, swept),
        sparse=bool(model.sparse(np.array([start, end])).any()),
        moved=moved,
        moves=moves,
        before=tuple(prediction(model, output, start) for output in query.outputs),
        after=tuple(prediction(model, output, end) for output in query.outputs),
        curves=tuple(trace(model, query, output, moved[0], start) for output in along_one),
        swept=swept,
        elsewhere=_elsewhere(model, query, moves) if model.card.from_table else {},
        account=account(Plant(model, query), end, start),
    )


def _elsewhere(model: Model, query: Query, moves: tuple[Move, ...]) -> dict[str, tuple[float, float]]:
    """An answer from the typical case must not pass for one about every case."""
    stated = query.swap.stated if query.swap else {**query.at, **query.start}
    clear = [one for one in moves if one.clear]
    # From an unstated start, each record would be making a different move.
    if not clear or not (query.swap or set(query.end) <= set(stated)):
        return {}
    starts = model.records.x[some_rows(len(model.records.x), _MOST_STARTS)]
    held = model.row(stated, ignore_others=True)
    starts = np.where(np.isnan(held), np.where(np.isnan(starts), model.typical(), starts), held)
    if query.swap:
        ends = after_swap(model, query.swap, starts)
    else:
        ends = model.row(query.end, ignore_others=True)
        ends = np.where(np.isnan(ends), starts, ends)
    backed = model.in_range(ends) & ~model.sparse(starts) & ~model.sparse(ends)
    found = {}
    for one in clear if backed.sum() >= _FEWEST_STARTS else ():
        sizes = model.mean(one.output, ends[backed]) - model.mean(one.output, starts[backed])
        low, high = np.percentile(sizes, [25, 75]).tolist()
        if (-low if one.size > 0 else high) > model.flat_swing(one.output):
            found[one.output] = low, high
    return found


def _widest_apart(model: Model, query: Query, start: Array, end: Array) -> tuple[Array, Array]:
    """Two steels that are alike after a fast quench can be far apart after a slower one."""
    name, output = model.card.sweep, query.outputs[0]
    values = steps(model.input(name), query, _SWEEP_POINTS)
    starts, ends = (along(row, model.column(name), values) for row in (start, end))
    widest = np.abs(model.mean(output, ends) - model.mean(output, starts)).argmax()
    return starts[widest], ends[widest]
