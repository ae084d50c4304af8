"""Refusing a query that the model cannot answer, and filling in what a query may leave out."""

import math
from dataclasses import replace
from typing import get_args

import numpy as np

from isoline.data.numbers import trimmed, with_unit
from isoline.data.units import convert
from isoline.data.variables import Point, Variable, find_variable, listing
from isoline.errors import BadValueError, OutOfRangeError
from isoline.estimators.model import Model
from isoline.explainers.plant import HOW_TO_GIVE_COSTS, Plant, named
from isoline.explainers.query import COST, Basis, Goal, Kind, Limit, Query
from isoline.explainers.shorthands import spelt_out


def require_in_range(model: Model, point: Point) -> None:
    for name, value in point.items():
        variable = model.input(name)
        number = variable.encode(value)
        if not variable.covers(np.array(number)):
            raise OutOfRangeError(
                f"{variable.name} = {_spoken(variable, number)} is outside the range of {model.name}, "
                f"{_range(variable)}. Stay inside it, or pass --extrapolate."
            )
    if model.card.joint_limit and not model.in_range(model.row(point)[None])[0]:
        raise OutOfRangeError(f"In {model.name}, {model.card.joint_limit}. Stay inside that, or pass --extrapolate.")


def validated(model: Model, query: Query) -> Query:
    """The query with exact names and with every output if it named none."""

    def exact(point: Point) -> Point:
        variables = {name: model.input(name) for name in point}
        return {v.name: v.decode(v.encode(point[name])) for name, v in variables.items()}

    _require_well_formed(query)
    query = spelt_out(model, query)
    limits = tuple(_exact_limit(model, limit) for limit in query.limits)
    goals = {model.output(name).name: goal for name, goal in query.goals.items()}
    limited = [limit.name for limit in limits if is_output(model, limit.name)]
    outputs = dict.fromkeys([*goals, *(model.output(name).name for name in query.outputs), *limited])
    query = replace(
        query,
        outputs=tuple(outputs) or tuple(variable.name for variable in model.outputs),
        inputs=tuple(dict.fromkeys(model.input(name).name for name in query.inputs)),
        at=exact(query.at),
        start=exact(query.start),
        end=exact(query.end),
        limits=limits,
        goals=goals,
        given=tuple(model.input(name).name for name in query.given),
        costs={model.input(name).name: price for name, price in query.costs.items()},
    )
    _require_known_formulas(model, query)
    query = _with_limits_placed(model, query)
    if not query.extrapolate:
        for point in (query.at, query.start, query.end):
            require_in_range(model, point)
    for point in (query.at, query.start, query.end):
        _require_computable(model, point)
    moved = [name for name, value in query.end.items() if {**query.at, **query.start}.get(name) != value]
    if query.kind != "about" and len(varied := query.inputs or moved) == 1:
        model.require_modelled(varied[0], query.outputs)
        silent = model.card.unmodelled.get(varied[0], ())
        query = replace(query, outputs=tuple(name for name in query.outputs if name not in silent))
    return query


def _require_computable(model: Model, point: Point) -> None:
    """Even when extrapolating, since the arithmetic would overflow."""
    for name, value in point.items():
        variable = model.input(name)
        size = abs(variable.encode(value))
        if size > 1e100 or (variable.log and 0 < size < 1e-100):
            raise OutOfRangeError(f"{name} is too far out to compute with. Stay near {_range(variable)}.")


def _require_well_formed(query: Query) -> None:
    goals = (*query.goals.values(), *query.aims.values())
    for value, choices in ((query.kind, Kind), (query.basis, Basis), *((goal, Goal) for goal in goals)):
        if value not in get_args(choices):
            raise BadValueError(f"A query cannot have {value!r}. Choose {listing(get_args(choices), 'or')}.")
    if not 0 < query.chance < 1:
        raise BadValueError(f"A window's chance must lie between 0 and 1, such as 0.9; got {query.chance:g}.")
    if query.target is not None and not math.isfinite(query.target):
        raise BadValueError(f"The target must be a number; got {query.target}.")


def _require_known_formulas(model: Model, query: Query) -> None:
    plant = Plant(model, query)
    if not all(0 <= price < math.inf for price in query.costs.values()):
        raise BadValueError("A cost must be a number, zero or more.")
    for formula in (*map(named, (*query.computed, *query.aims)), *(rule.of for rule in query.rules)):
        if COST in formula.names and not plant.costs:
            raise BadValueError(f"{model.name} has no costs. {HOW_TO_GIVE_COSTS.format(model.inputs[0].label)}")
        if categories := [name for name in plant.sources(formula) if model.input(name).levels]:
            raise BadValueError(f"{categories[0]} is a category, so it has no place in a sum or a cost. Leave it out.")
    for rule in query.rules:
        if not rule.ends[0] <= rule.ends[1]:
            raise BadValueError(f"The limits on {rule.of.spoken(str)} admit no value. Give the lower one first.")


def _with_limits_placed(model: Model, query: Query) -> Query:
    """No limit is left without effect: a search frees a limited input, and any other analysis holds it inside."""
    searches = query.kind in ("optimise", "window")
    for limit in query.limits:
        if is_output(model, limit.name):
            if not searches and query.kind != "predict":
                raise BadValueError(f"The limit on {limit.name} does not fit this question. Ask for a window instead.")
        elif limit.name in query.at:
            if not limit.low <= model.input(limit.name).encode(query.at[limit.name]) <= limit.high:
                raise BadValueError(f"The value given for {limit.name} is outside the limit on it. Drop one of them.")
        elif searches:
            query = replace(query, inputs=tuple(dict.fromkeys([*query.inputs, limit.name])) if query.inputs else ())
        elif limit.name not in query.inputs:
            usual = float(model.typical()[model.column(limit.name)])
            if query.kind != "rank" or not limit.low <= usual <= limit.high:
                query = replace(query, at={**query.at, limit.name: min(max(usual, limit.low), limit.high)})
    return query


def is_output(model: Model, name: str) -> bool:
    return any(variable.name == name for variable in model.outputs)


def _exact_limit(model: Model, limit: Limit) -> Limit:
    variable = find_variable((*model.outputs, *model.inputs), limit.name) or model.output(limit.name)
    if not limit.low <= limit.high or (limit.low, limit.high) == (-math.inf, math.inf):
        raise BadValueError(f"The limits on {variable.name} admit no value or every value. Give the lower one first.")
    if variable in model.inputs and (limit.low > variable.high or limit.high < variable.low):
        raise OutOfRangeError(
            f"The limit on {variable.name} lies outside the range of {model.name}, {_range(variable)}. Move it inside."
        )
    return replace(limit, name=variable.name)


def _range(variable: Variable) -> str:
    low = trimmed(convert(variable.low, variable.unit, variable.spoken_unit), 6)
    return f"{low} to {_spoken(variable, variable.high)}"


def _spoken(variable: Variable, value: float) -> str:
    return with_unit(trimmed(convert(value, variable.unit, variable.spoken_unit), 6), variable.spoken_unit)
