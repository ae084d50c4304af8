"""isoline predict: a model's values at one point, or at each row of a table."""

from pathlib import Path
from typing import Annotated

import typer

from isoline.cli import options
from isoline.data.numbers import with_unit
from isoline.data.variables import Point
from isoline.errors import BadValueError
from isoline.estimators.model import Model
from isoline.explainers.local import Prediction, Support
from isoline.explainers.phrasing import Phrasing
from isoline.explainers.predicting import assumptions, basis, cautions, point_data, predict_at
from isoline.explainers.validation import require_in_range

PointsPath = Annotated[Path | None, typer.Option("--points", help="A table with one point to a row.")]
Save = Annotated[
    Path | None,
    typer.Option("--save", "-o", help="With --points, a .csv, .tsv or .xlsx to write. Else CSV is printed."),
]
PointsSheet = Annotated[
    str | None, typer.Option("--points-sheet", help="The sheet of --points, where --sheet is needed for MODEL.")
]


def predict(
    name: options.ModelName,
    at: options.At = None,
    curve: options.Curve = None,
    points: PointsPath = None,
    save: Save = None,
    points_sheet: PointsSheet = None,
    extrapolate: options.Extrapolate = False,
    as_json: options.AsJson = False,
    output: options.Outputs = None,
    inputs: options.Inputs = None,
    group: options.Groups = None,
    estimator: options.Estimator = None,
    recipe: options.RecipePath = None,
    sheet: options.Sheet = None,
) -> None:
    """Predict at a point, or at each row of a table of points."""
    if points is None and (save or points_sheet):
        raise BadValueError("--save and --points-sheet are for a table of points. Give one with --points.")
    if points and not options.is_table(name):
        sheet, points_sheet = None, points_sheet or sheet
    model = options.open_model(name, output, inputs, group, estimator, sheet, recipe, curve)
    outputs = options.outputs_named(name, model, output)
    stated = options.parse_point(model, at)
    point = model.expand(stated)
    if not extrapolate:
        require_in_range(model, point)
    if points:
        from isoline.cli.predict_table import Request, predict_table

        predict_table(Request(model, outputs, stated, extrapolate), points, points_sheet, save, Path(name), as_json)
        return
    here, predictions, in_range = predict_at(model, point, outputs)
    if as_json:
        options.print_json(point_data(model, point, here, predictions, in_range))
    else:
        typer.echo("\n".join(_text(model, point, here, predictions, in_range)))


def _text(model: Model, point: Point, here: Support, predictions: list[Prediction], in_range: bool) -> list[str]:
    lines, say = [], Phrasing(model, {})
    if not in_range:
        lines.append("This point is outside the model's ranges: these numbers are extrapolated, and may be far off.")
    elif here.sparse:
        lines.append("This point is far from any record, so these numbers rest on little evidence.")
    lines.append(f"{model.name} {say.at_place(point, len(point)) if point else 'at a typical case'}:")
    lines += [f"  {_result(say, each)}" for each in predictions]
    lines += [*say.taken_as(point), *basis(model, here, predictions)]
    lines += assumptions(model, list(point), here.at)
    return [*lines, *cautions(model, [model.output(each.output) for each in predictions])]


def _result(say: Phrasing, found: Prediction) -> str:
    def amount(value: float) -> str:
        return with_unit(say.result(found.output, value), say.unit(found.output))

    interval = f"90% interval {say.result(found.output, found.low)} to {amount(found.high)}"
    measured = "" if found.measured is None else f"; measurements nearby point to {amount(found.measured)}"
    return f"{say.label(found.output)}: {amount(found.mean)} ({interval}){measured}"
