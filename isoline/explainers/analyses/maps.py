"""A surface over two inputs, or two surfaces compared."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from isoline.data.variables import Array
from isoline.errors import BadValueError
from isoline.estimators.model import Model
from isoline.explainers.analyses.effect import Effect, effect_of
from isoline.explainers.facts import Facts
from isoline.explainers.gaps import tested
from isoline.explainers.local import Gradient, Prediction, Support, gradient, prediction, support
from isoline.explainers.moves import Move, moves
from isoline.explainers.query import Limit, Query
from isoline.explainers.search import Space
from isoline.explainers.settings import bounds, rounded, without
from isoline.explainers.views import View, choose_axes, views

# Percentiles of the records' own density.
_DENSER = (10, 25)


@dataclass(frozen=True, eq=False)
class Landscape:
    """One output's extremes where there are data, and its course along each axis through the held point."""

    view: View
    lowest: Prediction
    highest: Prediction
    effects: tuple[Effect, ...]
    # At the point asked about, if there is one.
    here: Prediction | None
    gradients: tuple[Gradient, ...]
    # The second surface less this one, where that is least and greatest.
    gaps: tuple[Move, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class MapFacts(Facts):
    landscapes: tuple[Landscape, ...]
    support: Support | None
    # The correlation of the first two outputs over the map.
    agreement: float | None


def analyse(model: Model, query: Query) -> MapFacts:
    fixed = model.row(query.at)
    open_inputs = tuple(v.name for v in model.inputs if v.name not in {*query.at, *query.end})
    axes = choose_axes(model, query.outputs, fixed, query.inputs, open_inputs)
    if len(axes) < 2 or any(model.input(name).levels for name in query.inputs):
        raise BadValueError("A map needs two numeric inputs. Ask for the effect of one input instead.")
    columns = [model.column(name) for name in axes]
    row = model.row(query.at, ignore_others=query.ignore_others)
    row[columns] = fixed[columns]
    space = Space(model, query, row, columns)
    grid = space.seeds
    asked = support(model, row) if any(name in query.at for name in axes) else None
    first = views(model, query.outputs, axes, row)
    second = without(query.end, *axes)
    means = [model.mean(output, grid) for output in query.outputs[:2]]
    return MapFacts(
        model=model,
        query=replace(query, inputs=tuple(axes)),
        held=model.point(row) if asked else first[0].held,
        sparse=asked.sparse if asked else space.sparse,
        ignores_inputs=bool(np.isnan(row).any()),
        landscapes=tuple(_landscape(space, view, grid, asked is not None) for view in first),
        support=asked,
        agreement=float(np.corrcoef(means).flat[1]) if len(means) == 2 and all(map(np.ptp, means)) else None,
        views=tuple(
            shown for view in first for shown in (view, replace(view, held={**view.held, **second}))[: 1 + bool(second)]
        ),
    )


def _landscape(space: Space, view: View, grid: Array, at_point: bool) -> Landscape:
    model, output, row = space.model, view.output, space.row
    ignoring = bool(np.isnan(row).any())
    lowest, highest = _extremes(space, output, ignoring)
    held_query = replace(space.query, at=model.point(row)) if ignoring else space.query
    return Landscape(
        view,
        prediction(model, output, lowest),
        prediction(model, output, highest),
        tuple(effect_of(model, held_query, output, name, row) for name in space.names if not ignoring),
        prediction(model, output, row) if at_point else None,
        tuple(gradient(model, output, name, row) for name in space.names if at_point),
        _gaps(space, output, grid),
    )


def _extremes(space: Space, output: str, ignoring: bool) -> list[Array]:
    """Short of the tails of each axis, unless the question bounds it."""
    model, bounded = space.model, {limit.name for limit in space.query.limits}
    spans = [Limit(name, *tested(model, output, name)) for name in space.names if name not in bounded]
    limits = (*space.query.limits, *(span for span in spans if span.low < span.high))
    inner = replace(space, query=replace(space.query, limits=limits))
    space = space if inner.sparse else inner
    if ignoring:
        # Averaging over the records is too slow, and too smooth, for the refinement to pay.
        means = model.mean(output, space.seeds)
        found = space.seeds[[means.argmin(), means.argmax()]]
    else:
        found = np.array([_extreme(space, output, sign) for sign in (-1, 1)])
    for column, variable in ((column, model.inputs[column]) for column in space.free):
        if variable.log:
            values, ends = found[:, column], bounds(variable, space.query)
            found[:, column] = np.where(np.isin(values, ends), values, np.clip(rounded(variable, values), *ends))
    return list(found)


def _extreme(space: Space, output: str, sign: int) -> Array:
    """One that passes every measurement gives way to the first that does not, among denser records."""
    model, variable = space.model, space.model.output(output)

    def score(least: float, x: Array) -> Array:
        return np.where(model.density(x) >= least if least else True, sign * model.mean(output, x), -np.inf)

    for least in (0, *_DENSER):
        point = space.best(partial(score, least))
        if not model.card.from_table or variable.low <= sign * score(least, point[None])[0] <= variable.high:
            return point
    return space.best(partial(score, 0))


def _gaps(space: Space, output: str, grid: Array) -> tuple[Move, ...]:
    model, second = space.model, grid.copy()
    changed = without(space.query.end, *space.names)
    if not changed:
        return ()
    for name, value in changed.items():
        second[:, model.column(name)] = model.input(name).encode(value)
    backed = ~model.sparse(second)
    if not backed.any():
        raise BadValueError("No records lie near both surfaces, so they cannot be compared. Choose closer values.")
    first, second = grid[backed], second[backed]
    gaps = model.mean(output, second) - model.mean(output, first)
    ends = [gaps.argmin(), gaps.argmax()]
    return tuple(moves(model, output, first[ends], second[ends]))
