"""Which inputs matter most."""

from dataclasses import dataclass

import numpy as np

from isoline.data.variables import Array
from isoline.estimators.model import Model
from isoline.explainers.curves import partner, stretches, swing, trace
from isoline.explainers.facts import Facts
from isoline.explainers.local import Gradient, gradient
from isoline.explainers.moves import Move, move
from isoline.explainers.query import Basis, Query
from isoline.explainers.settings import along

# The CCT paper's sensitivity test moves each input by this share of its value, both ways.
SENSITIVITY = 0.05


@dataclass(frozen=True)
class Influence:
    """`size` is the swing of `move` or, when ranking per unit, the slope of `gradient`."""

    input: str
    size: float
    stderr: float
    clear: bool
    move: Move | None = None
    gradient: Gradient | None = None
    # Records back only part of the input's range, and the swing is over that part.
    is_cut: bool = False
    # Too few records differ in it for it to be ranked.
    is_thin: bool = False


@dataclass(frozen=True)
class Ranking:
    output: str
    basis: Basis
    # Clear influences first, each group from the largest down.
    influences: tuple[Influence, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class RankFacts(Facts):
    rankings: tuple[Ranking, ...]
    # Per unit, where the inputs share a unit and another one leads on that basis.
    alternatives: tuple[Ranking, ...]
    # For each input that has one, another that moves closely with it in the records, and their correlation.
    partners: dict[str, tuple[str, float]]


def analyse(model: Model, query: Query) -> RankFacts:
    row = model.row(query.at)
    variables = [model.input(name) for name in query.inputs] if len(query.inputs) > 1 else list(model.inputs)
    scalars = [variable for variable in variables if not variable.levels]
    one_unit = len({variable.unit for variable in scalars}) == 1
    # Slopes per °C and per m/s cannot be ranked against each other.
    basis = query.basis if scalars and (one_unit or query.basis != "unit") else "range"
    names = [variable.name for variable in (variables if basis == "range" else scalars)]
    rankings = tuple(_ranking(model, query, output, names, basis, row) for output in query.outputs)
    alternatives = []
    if basis == "range" and one_unit and scalars == variables:
        for ranking in rankings:
            per_unit = _ranking(model, query, ranking.output, names, "unit", row)
            if per_unit.influences[0].clear and per_unit.influences[0].input != ranking.influences[0].input:
                alternatives.append(per_unit)
    return RankFacts(
        model=model,
        query=query,
        held=model.point(row),
        sparse=bool(model.sparse(row[None])[0]),
        rankings=rankings,
        alternatives=tuple(alternatives),
        partners={name: found for name in names if (found := partner(model, name))},
    )


def _ranking(model: Model, query: Query, output: str, names: list[str], basis: Basis, row: Array) -> Ranking:
    silent = [name for name, outputs in model.card.unmodelled.items() if output in outputs]
    influences = [_influence(model, query, output, name, basis, row) for name in names if name not in silent]
    return Ranking(output, basis, tuple(sorted(influences, key=lambda one: (not one.clear, -abs(one.size)))))


def _influence(model: Model, query: Query, output: str, name: str, basis: Basis, row: Array) -> Influence:
    if basis == "unit":
        slope = gradient(model, output, name, row)
        clear = slope.trend in ("rises", "falls")
        return Influence(name, slope.mean / slope.step, slope.stderr / slope.step, clear, gradient=slope)
    if basis == "range":
        curve = trace(model, query, output, name, row)
        found = swing(model, curve)
        # Where an effect is told as much the same move, the two give one figure.
        for told in stretches(model, curve) if found.clear and not model.input(name).levels else ():
            found = told if told.clear and abs(told.size - found.size) < model.flat_swing(output) else found
        backed = not curve.sparse or bool(model.as_measured(output).sparse(row[None])[0])
        clear, is_cut = found.clear and backed and not curve.is_thin, curve.coverage < 0.9
        return Influence(name, found.size, found.stderr, clear, found, is_cut=is_cut, is_thin=curve.is_thin)
    found = sensitivity(model, output, name, row)
    # So short a move is often flat by the 2% rule, which is about the whole range.
    return Influence(name, found.size, found.stderr, found.trend != "unclear" and found.size != 0, found)


def sensitivity(model: Model, output: str, name: str, row: Array) -> Move:
    variable, column = model.input(name), model.column(name)
    values = np.sort(row[column] * np.array([1 - SENSITIVITY, 1 + SENSITIVITY]))
    return move(model, output, *along(row, column, np.clip(values, variable.low, variable.high)))
