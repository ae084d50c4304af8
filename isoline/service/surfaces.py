"""A map's grids, with what a page needs to draw them."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.ticker import MaxNLocator

from isoline.data.text import upper_first
from isoline.data.variables import Array, Variable
from isoline.errors import BadValueError
from isoline.estimators.model import Model
from isoline.explainers.as_data import as_data
from isoline.explainers.predicting import cautions
from isoline.explainers.query import Query
from isoline.explainers.settings import numeric, without
from isoline.explainers.validation import validated
from isoline.explainers.views import choose_axes
from isoline.service import schemas

_MOST_RECORDS = 1500


def variable_data(variable: Variable) -> dict[str, Any]:
    return {name: getattr(variable, name) for name in schemas.VariableInfo.model_fields}


def _map_query(model: Model, asked: schemas.MapRequest) -> Query:
    axes = tuple(model.input(name).name for name in (asked.x, asked.y) if name)
    if len(set(axes)) < len(axes):
        raise BadValueError(f"x and y are both {axes[0]}. Choose two different inputs.")
    outputs = (asked.output or model.outputs[0].name,)
    return Query("map", outputs, axes, asked.at, ignore_others=asked.ignore_others, extrapolate=asked.extrapolate)


def point_query(model: Model, asked: schemas.MapRequest) -> Query:
    """The value and slopes at a point. With no axes named, the slopes are along inputs that the point states."""
    query, numbers = _map_query(model, asked), numeric(model)
    if len(numbers) < 2:
        return replace(query, kind="predict", inputs=())
    stated = tuple(model.input(name).name for name in model.expand(query.at))
    return replace(query, inputs=query.inputs or tuple(name for name in stated if name in numbers))


def surface_of(model: Model, asked: schemas.SurfaceRequest) -> schemas.SurfaceResult:
    query = validated(model, _map_query(model, asked))
    output = model.output(query.outputs[0])
    model = model.as_measured(output.name)
    axes = choose_axes(model, query.outputs, model.row(query.at), query.inputs)
    if len(axes) < 2 or not set(query.inputs) <= set(axes):
        raise BadValueError("A map needs two numeric inputs. Ask for the effect of one input instead.")
    x, y = reversed(axes) if asked.y and not asked.x else axes
    columns, row = [model.column(x), model.column(y)], model.row(query.at, ignore_others=query.ignore_others)
    with np.errstate(all="ignore"):
        found = model.surface(output.name, x, y, query.at, asked.size, ignore_others=query.ignore_others)
        cells = np.tile(row, (found.mean.size, 1))
        cells[:, columns] = np.dstack(np.meshgrid(found.x, found.y)).reshape(-1, 2)
        sparse, in_range = (test(cells).reshape(found.mean.shape) for test in (model.sparse, model.in_range))
    notes = [f"{upper_first(caveat)}." for caveat in model.caveats([output.name], cells, axes)]
    if not in_range.all():
        fate = "are extrapolated, and may be far off" if query.extrapolate else "have no number"
        notes.append(f"Cells outside the model's ranges {fate}.")
    mean, std = (np.where(in_range | query.extrapolate, grid, np.nan) for grid in (found.mean, found.std))
    lines = partial(_isolines, found.x, found.y)
    return schemas.SurfaceResult(
        model=model.name,
        synthetic=model.card.synthetic,
        output=schemas.VariableInfo(**variable_data(output)),
        x=_axis(model.input(x), found.x),
        y=_axis(model.input(y), found.y),
        held=dict(without(model.point(row), x, y)),
        mean=as_data(mean),
        std=as_data(std),
        density=as_data(found.density),
        isolines={"mean": lines(mean), "std": lines(std), "density": lines(found.density)},
        sparse=as_data(sparse),
        records=_places(model.records.x[:, columns]).tolist(),
        notes=[*notes, *cautions(model, [output])],
    )


def _axis(variable: Variable, values: Array) -> schemas.Axis:
    return schemas.Axis(**variable_data(variable), log=variable.log, values=values.tolist())


def _isolines(x: Array, y: Array, grid: Array) -> list[schemas.Isoline]:
    """At round levels. A grid that is level but for rounding has none."""
    known = grid[np.isfinite(grid)]
    if not len(known) or np.ptp(known) <= 1e-9 * np.abs(known).max():
        return []
    contours, low, high = contour_generator(x, y, np.ma.masked_invalid(grid)), known.min(), known.max()
    levels = [level for level in MaxNLocator(9, steps=[1, 2, 5, 10]).tick_values(low, high) if low < level < high]
    return [schemas.Isoline(level=float(f"{level:.12g}"), lines=as_data(contours.lines(level))) for level in levels]


def _places(records: Array) -> Array:
    known = records[~np.isnan(records).any(axis=1)]
    return known[:: 1 + len(known) // _MOST_RECORDS]
