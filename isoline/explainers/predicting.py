"""A prediction at one point as data, and what is said beside a prediction."""

from dataclasses import asdict
from typing import Any

from isoline.data.text import upper_first
from isoline.data.variables import Point, Variable, listing
from isoline.estimators.model import Model
from isoline.explainers.local import Prediction, Support, prediction, support
from isoline.explainers.phrasing import Phrasing


def predict_at(model: Model, point: Point, outputs: list[Variable]) -> tuple[Support, list[Prediction], bool]:
    """The data behind a point, each output there, and whether it is in range."""
    row = model.row(point, ignore_others=bool(point))
    predictions = [prediction(model, variable.name, row) for variable in outputs]
    return support(model, row), predictions, bool(model.in_range(row[None])[0])


def point_data(
    model: Model, point: Point, here: Support, predictions: list[Prediction], in_range: bool
) -> dict[str, Any]:
    return {
        "model": model.name,
        "synthetic": model.card.synthetic,
        "at": here.at,
        "assumed": [name for name in here.at if name not in point],
        "ignored": [variable.name for variable in model.inputs if variable.name not in here.at],
        "predictions": {
            each.output: {
                "unit": model.output(each.output).unit,
                **{key: value for key, value in asdict(each).items() if key not in ("output", "at")},
            }
            for each in predictions
        },
        "data_density": here.density,
        "sparse": here.sparse,
        "in_range": in_range,
        "notes": [*basis(model, here, predictions), *cautions(model, [model.output(p.output) for p in predictions])],
    }


def basis(model: Model, here: Support, predictions: list[Prediction]) -> list[str]:
    caveats = model.caveats([each.output for each in predictions], model.row(here.at)[None])
    return [f"{upper_first(caveat)}." for caveat in caveats]


def cautions(model: Model, outputs: list[Variable]) -> list[str]:
    """What holds for every prediction of this model."""
    lines = [f"{model.name} is fitted to synthetic data, not to measurements."] if model.card.synthetic else []
    unlearnt = [v.label for v in outputs if (accuracy := model.card.accuracy.get(v.name)) and not accuracy.learnt]
    if unlearnt:
        lines.append(
            f"The model has learnt nothing about {listing(unlearnt)}: it does no better than guessing the mean."
        )
    if model.card.conditions:
        lines.append(f"Holds for: {model.card.conditions.rstrip('.')}.")
    return lines


def assumptions(model: Model, stated: list[str], at: Point) -> list[str]:
    """What became of the inputs that were not stated. Those that `at` lacks were ignored."""
    held = {name: value for name, value in at.items() if name not in stated}
    ignored = [variable.label for variable in model.inputs if variable.name not in (*at, *stated)]
    lines = [f"Not stated, so held at a typical case: {Phrasing(model, {}).place(held, len(held))}."] if held else []
    if ignored:
        lines.append(f"Not stated, so averaged over the records nearby: {listing(ignored)}.")
    return lines
