"""What happens from one point to another."""

from dataclasses import dataclass

import numpy as np

from isoline.data.variables import Array
from isoline.errors import BadValueError
from isoline.estimators.model import Model
from isoline.explainers.account import account
from isoline.explainers.curves import Curve, trace
from isoline.explainers.facts import Facts
from isoline.explainers.local import Prediction, prediction
from isoline.explainers.moves import Move, move
from isoline.explainers.plant import Plant
from isoline.explainers.query import Query
from isoline.explainers.settings import along, steps, without

_SWEEP_POINTS = 501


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


def analyse(model: Model, query: Query) -> ChangeFacts:
    start = model.row({**query.at, **query.start})
    end = model.row({**query.at, **query.start, **query.end})
    moved = tuple(variable.name for variable, a, b in zip(model.inputs, start, end, strict=True) if a != b)
    if not moved:
        raise BadValueError("The two points are the same. Give a different value for one input.")
    swept = "" if model.card.sweep in {*query.at, *query.start, *query.end} else model.card.sweep
    if swept:
        start, end = _widest_apart(model, query, start, end)
    along_one = query.outputs if len(moved) == 1 else ()
    return ChangeFacts(
        model=model,
        query=query,
        held=without(model.point(start), *moved, swept),
        sparse=bool(model.sparse(np.array([start, end])).any()),
        moved=moved,
        moves=tuple(move(model, output, start, end) for output in query.outputs),
        before=tuple(prediction(model, output, start) for output in query.outputs),
        after=tuple(prediction(model, output, end) for output in query.outputs),
        curves=tuple(trace(model, query, output, moved[0], start) for output in along_one),
        swept=swept,
        account=account(Plant(model, query), end, start),
    )


def _widest_apart(model: Model, query: Query, start: Array, end: Array) -> tuple[Array, Array]:
    """Two steels that are alike after a fast quench can be far apart after a slower one."""
    name, output = model.card.sweep, query.outputs[0]
    values = steps(model.input(name), query, _SWEEP_POINTS)
    starts, ends = (along(row, model.column(name), values) for row in (start, end))
    widest = np.abs(model.mean(output, ends) - model.mean(output, starts)).argmax()
    return starts[widest], ends[widest]
