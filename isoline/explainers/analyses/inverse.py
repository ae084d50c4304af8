"""The input values that give a target."""

from dataclasses import dataclass

import numpy as np

from isoline.data.variables import Array, Point, Variable
from isoline.errors import BadValueError
from isoline.estimators.model import Model
from isoline.explainers.account import Account, account
from isoline.explainers.curves import Curve, swing, trace
from isoline.explainers.facts import Facts
from isoline.explainers.local import Prediction, prediction
from isoline.explainers.moves import Move
from isoline.explainers.plant import Plant
from isoline.explainers.query import Query
from isoline.explainers.settings import along, inside

# More points than a range has tidy values, so no crossing that could be set is missed.
_SCAN_POINTS = 1001
# Two solutions agree if they are within this share of the input's range.
_CLOSE = 0.1


@dataclass(frozen=True)
class Solution:
    value: float
    prediction: Prediction
    sparse: bool


@dataclass(frozen=True, eq=False, kw_only=True)
class InverseFacts(Facts):
    target: float
    solutions: tuple[Solution, ...]
    curve: Curve
    # Between the lowest and highest values that the input can give.
    reach: Move
    # The solutions in the measurements, where they differ from the model's.
    measured: tuple[float, ...] | None
    # Along a model's sweep, the value from which the whole 90% interval is at or above the target.
    assured: float | None = None

    @property
    def found(self) -> Point:
        return self.solutions[0].prediction.at if self.solutions else {}


def analyse(model: Model, query: Query) -> InverseFacts:
    if query.target is None or len(query.inputs) != 1:
        raise BadValueError("Name one input to solve for, and the value that the output should reach.")
    variable, output = model.input(query.inputs[0]), query.outputs[0]
    if variable.levels:
        raise BadValueError(f"{variable.name} is a category, so it cannot be solved for. Ask for its effect instead.")
    row, column = model.row(query.at), model.column(variable.name)
    curve = trace(model, query, output, variable.name, row, _SCAN_POINTS)
    reach, values = swing(model, curve), _crossings(variable, query, curve.x, curve.mean - query.target)
    measured = None
    if model.measured:
        measured = _crossings(variable, query, curve.x, model.measured.mean(output, curve.points) - query.target)
        if len(measured) == len(values) and (np.abs(measured - values) < _CLOSE * variable.span).all():
            measured = None
    # Where the data show no effect, a crossing is an accident of the fit.
    points = along(row, column, values if reach.trend != "unclear" else values[:0])
    found = [Solution(float(x[column]), prediction(model, output, x), bool(model.sparse(x[None])[0])) for x in points]
    found.sort(key=lambda solution: solution.sparse)
    start = model.row({**query.at, **query.start}) if query.start else None
    return InverseFacts(
        model=model,
        query=query,
        held=curve.held,
        sparse=curve.sparse or (bool(found) and all(solution.sparse for solution in found)),
        target=query.target,
        solutions=tuple(found),
        account=account(Plant(model, query), model.row(found[0].prediction.at), start) if found else Account(),
        curve=curve,
        reach=reach,
        measured=None if measured is None else tuple(measured.tolist()),
        assured=_assured(model, curve, query.target) if len(found) == 1 and curve.input == model.card.sweep else None,
    )


def _crossings(variable: Variable, query: Query, x: Array, miss: Array) -> Array:
    before = np.flatnonzero(miss[:-1] * miss[1:] < 0)
    between = x[before] + np.diff(x)[before] * miss[before] / (miss[before] - miss[before + 1])
    return np.unique(inside(variable, query, np.r_[between, x[miss == 0]]))


def _assured(model: Model, curve: Curve, target: float) -> float | None:
    short = np.flatnonzero(model.interval(curve.output, curve.points)[0] < target)
    return float(curve.x[short[-1] + 1]) if len(short) and short[-1] + 1 < len(curve.x) else None
