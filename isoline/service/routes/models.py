"""Models: what they are, what they predict, and what they say of a text."""

from typing import Any

import numpy as np
from fastapi import APIRouter, Response

from isoline import reports
from isoline.agent import welds
from isoline.agent.checking import check
from isoline.agent.llm import without_key
from isoline.agent.suggestions import suggestions
from isoline.data.units import unit_of
from isoline.data.variables import Point, Variable
from isoline.errors import BadValueError, OutOfRangeError
from isoline.estimators import shelf
from isoline.estimators.catalogue import BUILT_IN, descriptions
from isoline.estimators.model import Model
from isoline.explainers.as_data import as_data
from isoline.explainers.predicting import cautions, point_data, predict_at
from isoline.explainers.validation import require_in_range
from isoline.service import lanes, limits, schemas
from isoline.service.downloads import A_FILE, download, report_file
from isoline.service.settings import Operator
from isoline.service.subjects import model_named, subject_named
from isoline.service.surfaces import surface_of, variable_data

router = APIRouter(prefix="/models", tags=["models"])
_FAMILY = schemas.ModelEntry(
    name=welds.FAMILY, description="The weld models together: a question goes to the one for its element", kind="family"
)


@router.get("")
def list_models() -> list[schemas.ModelEntry]:
    return [_FAMILY, *(_entry(name, description) for name, description in descriptions().items())]


@router.get("/{name}")
@lanes.LOOKS
def describe_model(name: str) -> schemas.ModelInfo:
    model = subject_named(name)
    card, typical, is_family = model.card, model.point(model.typical()), name == welds.FAMILY
    entry = _FAMILY if is_family else _entry(name, BUILT_IN[name].description if name in BUILT_IN else card.method)
    return schemas.ModelInfo(
        **entry.model_dump(),
        method="one equation for each element" if is_family else card.method,
        source=card.source,
        conditions=card.conditions,
        synthetic=card.synthetic,
        from_table=card.from_table,
        inputs=[
            schemas.InputInfo(**variable_data(v), levels=list(v.levels), log=v.log, typical=typical[v.name])
            for v in model.inputs
        ],
        outputs=[
            schemas.OutputInfo(
                **variable_data(v),
                better=v.better,
                whole=unit_of(v.unit).whole,
                accuracy=None if is_family else _accuracy(model, v),
            )
            for v in model.outputs
        ],
        notes=list(card.notes),
        checks=list(card.checks),
        cautions=cautions(model, list(model.outputs)),
        members=[welds.member(element).name for element in welds.ELEMENTS if is_family],
        suggestions=suggestions(model),
    )


@router.get("/{name}/file", response_class=Response, responses=A_FILE)
def download_model(name: str) -> Response:
    """A fitted model, as a file that any command takes. It holds the table's numbers."""
    path = shelf.path_of(name)
    return download(path.read_bytes(), path.name)


@router.delete("/{name}", status_code=204)
def delete_model(name: str) -> None:
    """A conversation about it keeps its own copy, until that conversation is deleted."""
    if name in (*BUILT_IN, welds.FAMILY):
        raise BadValueError(f"{name} is built in. Only a fitted model can be deleted.")
    shelf.path_of(name).unlink(missing_ok=True)


@router.post("/{name}/predict")
@lanes.LOOKS
def predict(name: str, asked: schemas.PredictRequest) -> schemas.Predictions:
    """A point outside the model's ranges gets the reason and no number, unless `extrapolate` is set."""
    model = model_named(name)
    if model.card.from_table and len(set(map(frozenset, asked.points))) > limits.INPUT_SETS:
        raise BadValueError(f"The points state over {limits.INPUT_SETS} different sets of inputs. Send them in parts.")
    outputs = list(dict.fromkeys(map(model.output, asked.outputs))) or list(model.outputs)
    points = [schemas.PointResult(**_at(model, point, outputs, asked.extrapolate)) for point in asked.points]
    return schemas.Predictions(model=name, synthetic=model.card.synthetic, points=points)


@router.post("/{name}/surface")
@lanes.LOOKS
def surface(name: str, asked: schemas.SurfaceRequest) -> schemas.SurfaceResult:
    return surface_of(model_named(name), asked)


@router.post("/{name}/check")
@lanes.TURNS
def check_text(name: str, asked: schemas.CheckRequest, operator: Operator) -> schemas.CheckResult:
    text, llm = without_key(asked.text), operator.new_llm()
    report = check(model_named(name), text, asked.at, llm, aliases=asked.aliases, extrapolate=asked.extrapolate)
    return schemas.CheckResult(**report.to_dict(), fixed=report.fixed())


@router.post("/{name}/report", response_class=Response, responses=A_FILE)
@lanes.REPORTS
def report_on_model(name: str, asked: schemas.ReportRequest, operator: Operator) -> Response:
    document = reports.build(
        model_named(name), specs=asked.specs, questions=asked.questions, llm=operator.new_llm(), audience=asked.audience
    )
    return report_file(document, f"{name}-report", asked.form)


def _entry(name: str, description: str) -> schemas.ModelEntry:
    return schemas.ModelEntry(name=name, description=description, kind="built-in" if name in BUILT_IN else "fitted")


def _accuracy(model: Model, output: Variable) -> schemas.AccuracyInfo | None:
    found = model.card.accuracy.get(output.name)
    return schemas.AccuracyInfo(**as_data(found), learnt=bool(found.learnt)) if found else None


def _at(model: Model, stated: Point, outputs: list[Variable], extrapolate: bool) -> Any:
    try:
        point = model.expand(stated)
        if not extrapolate:
            require_in_range(model, point)
    except OutOfRangeError as error:
        return {"at": stated, "in_range": False, "refused": str(error)}
    # Far enough out, a number overflows, and is then given as null.
    with np.errstate(all="ignore"):
        return as_data(point_data(model, point, *predict_at(model, point, outputs)))
