"""isoline predict --points: a table of points, written back with predictions added."""

import itertools
import math
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import typer

from isoline.cli.options import print_json
from isoline.data.files import is_same_file, write_atomically
from isoline.data.tables.points import Points, read_points
from isoline.data.tables.writing import csv_text, xlsx_bytes
from isoline.data.text import counted
from isoline.data.variables import Array, Point, Variable, listing
from isoline.errors import BadValueError, WriteError
from isoline.estimators.model import Model
from isoline.explainers.phrasing import Phrasing
from isoline.explainers.predicting import assumptions, cautions

_SUFFIXES = (".csv", ".tsv", ".xlsx")
_PARTS = ("", "_std", "_low", "_high")


@dataclass(frozen=True)
class Request:
    model: Model
    outputs: list[Variable]
    # Values for inputs that the table has no column for.
    at: Point
    extrapolate: bool


@dataclass(frozen=True, eq=False)
class _Results:
    # Under the names that `Model.predict` gives. None stands where a row gets no number.
    columns: dict[str, list[object]]
    notes: list[str]


def predict_table(
    request: Request, source: Path, sheet: str | None, target: Path | None, model_path: Path, as_json: bool
) -> None:
    if target:
        _check_target(target, source, model_path)
    model = request.model
    # A column may give one of these, but none has to.
    optional = [*model.shorthands, *model.card.residual_variables]
    known = [*model.outputs, *optional, *map(model.input, model.expand(request.at))]
    known += [derived.variable for derived in model.card.practice.derived]
    known += [Variable(model.card.balance, "", 0, 0)] if model.card.balance else []
    points = _spelt_out(request, read_points(source, [*model.inputs, *optional], known, sheet))
    results = _predict(request, points)
    added = dict(zip(_headers(request.outputs, points), results.columns.values(), strict=True))
    if target:
        write_atomically(target, _file_content(points, added, target.suffix.lower()))
    if as_json:
        at = [model.point(row) for row in points.x]
        rows = zip(points.grid.cells[0].index.tolist(), at, *results.columns.values(), strict=True)
        names = ["row", "at", *results.columns]
        print_json(
            {
                "model": model.name,
                "synthetic": model.card.synthetic,
                "units": {variable.name: variable.unit for variable in (*model.inputs, *request.outputs)},
                "rows": [dict(zip(names, row, strict=True)) for row in rows],
                "notes": results.notes,
            }
        )
        return
    if target is None:
        typer.echo(csv_text(points, added).replace("\r\n", "\n"), nl=False)
    typer.echo("\n".join([*results.notes, *([f"Wrote {target}."] if target else [])]), err=target is None)


def _spelt_out(request: Request, points: Points) -> Points:
    """The points as the model's own inputs. A row with too much of an element that is not modelled gets no number."""
    model, spoken = request.model, request.model.spoken
    if twice := [variable.name for variable in points.given if variable.name in request.at]:
        raise BadValueError(f"Both --at and {points.grid.name} give {listing(twice)}. Keep one.")
    if spoken is model:
        return points
    x, residuals = np.hsplit(points.x.copy(), [len(spoken.inputs)])
    for name, value in request.at.items():
        x[:, spoken.column(name)] = spoken.input(name).encode(value)
    faults = list(points.faults)
    for element, amounts in zip(model.card.residual_variables, residuals.T, strict=True):
        for row in np.flatnonzero(~element.covers(amounts)):
            faults[row] = f"{element.name} is above a residual {element.high:g} wt%, and is not modelled"
    x = model.spelt_out(*np.hsplit(x, [len(model.inputs)]))
    given = [variable for variable, values in zip(model.inputs, x.T, strict=True) if not np.isnan(values).all()]
    return replace(points, x=x, given=given, faults=faults)


def _check_target(target: Path, *sources: Path) -> None:
    if target.suffix.lower() not in _SUFFIXES:
        raise WriteError(f"Cannot tell what kind of file {target} should be. End it in {listing(_SUFFIXES, 'or')}.")
    if any(is_same_file(source, target) for source in sources):
        raise WriteError(f"Writing {target} would replace the table that is being read. Choose another name.")


def _file_content(points: Points, added: dict[str, list[object]], suffix: str) -> bytes:
    if suffix == ".xlsx":
        return xlsx_bytes(points, added)
    text = csv_text(points, added, "\t" if suffix == ".tsv" else None)
    # Without the mark at its start, Excel shows °C as Â°C.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _predict(request: Request, points: Points) -> _Results:
    model, x = request.model, points.x
    remarks = [[fault] if fault else [] for fault in points.faults]
    readable = np.array([not fault for fault in points.faults])
    default = model.row(request.at, ignore_others=True)
    _remark_on_inputs(model, points, default, remarks)
    x[readable] = np.where(np.isnan(x[readable]), default, x[readable])
    in_range = model.in_range(x)
    answered = readable & (in_range | request.extrapolate)

    values: dict[str, Array] = {}
    if answered.any():
        for name in (variable.name for variable in request.outputs):
            found = model.mean(name, x[answered]), model.std(name, x[answered]), *model.interval(name, x[answered])
            values |= {name + part: column for part, column in zip(_PARTS, found, strict=True)}
        values["data_density"] = model.density(x[answered]).round(1)
        for place in np.flatnonzero(answered)[model.sparse(x[answered]) & in_range[answered]]:
            remarks[place].append("far from any record")
    names = [*(variable.name + part for variable in request.outputs for part in _PARTS), "data_density"]
    columns = {name: _spread(values.get(name, np.empty(0)), answered) for name in names}
    columns["in_range"] = [bool(inside) if known else None for inside, known in zip(in_range, readable, strict=True)]
    for place in np.flatnonzero(answered & ~in_range):
        remarks[place].append("extrapolated")
    columns["note"] = ["; ".join([*each, *(["synthetic model"] if model.card.synthetic else [])]) for each in remarks]

    notes = [f"Predicted {int(answered.sum()):,} of {counted(len(x), 'row')}.", *points.notes]
    if outside := int(np.sum(readable & ~in_range)):
        fate = "extrapolated" if request.extrapolate else "given no number; --extrapolate gives one"
        notes.append(f"Outside the model's ranges: {counted(outside, 'row')}, {fate}.")
    if unread := int(np.sum(~readable)):
        notes.append(f"Could not be read: {counted(unread, 'row')}. The note column says why.")
    notes += assumptions(model, [*request.at, *(variable.name for variable in points.given)], model.point(default))
    return _Results(columns, [*notes, *cautions(model, request.outputs)])


def _remark_on_inputs(model: Model, points: Points, default: Array, remarks: list[list[str]]) -> None:
    say = Phrasing(model, {variable.name: variable.unit for variable in model.inputs})
    for variable in points.given:
        column = model.inputs.index(variable)
        values, held = points.x[:, column], model.point(default).get(variable.name)
        blank = "averaged over the records" if held is None else f"held at {say.value(variable.name, held)}"
        for place in np.flatnonzero(np.isnan(values)):
            if not points.faults[place]:
                remarks[place].append(f"{variable.name} is blank, so {blank}")
        limits = say.stretch(variable.name, variable.low, variable.high)
        for place in np.flatnonzero(~variable.covers(values)):
            remarks[place].append(f"{variable.name} is outside the range {limits}")


def _spread(values: Array, answered: np.ndarray) -> list[object]:
    """One cell a row. Six figures keep all that a model knows."""
    found = (float(f"{value:.6g}") if math.isfinite(value) else None for value in values)
    return [next(found) if has_one else None for has_one in answered]


def _headers(outputs: list[Variable], points: Points) -> list[str]:
    """Where the table has a column of the same name, such as the measured value, the new ones are marked."""
    taken = {name.casefold() for heading in points.grid.headings for name in (heading.name, heading.header)}

    def free_names(stem: str, parts: tuple[str, ...]) -> list[str]:
        marks = itertools.chain(("", "_predicted"), (f"_predicted{number}" for number in itertools.count(2)))
        choices = ([stem + mark + part for part in parts] for mark in marks)
        return next(names for names in choices if not taken & {name.casefold() for name in names})

    headers = [f"{name} ({v.unit})" if v.unit else name for v in outputs for name in free_names(v.name, _PARTS)]
    return [*headers, *(name for stem in ("data_density", "in_range", "note") for name in free_names(stem, ("",)))]
