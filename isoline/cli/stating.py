"""--at and --output as words of the question, and the check that the reader takes them as they were meant."""

import math

from isoline.agent import routing
from isoline.agent.compound import split
from isoline.agent.context import Context
from isoline.data.variables import Point, Variable, listing
from isoline.errors import BadValueError
from isoline.estimators.model import Model
from isoline.explainers.phrasing import Phrasing
from isoline.explainers.query import Query

# A value is worded to four or five figures.
_ROUNDING = 1e-3


def with_options(model: Model, question: str, outputs: list[Variable], point: Point) -> str:
    """The options hold for every request in the question."""
    outputs = outputs if len(outputs) < len(model.outputs) else []
    stated = f" For {listing([variable.label for variable in outputs])}." if outputs else ""
    stated += f" At {Phrasing(model.spoken, {}).place(point, most=len(point))}." if point else ""
    if not stated:
        return question
    requests = split(model, question)
    for request in requests:
        alone, joined = (routing.read(model, Context(), text)[1].query for text in (request, request + stated))
        if point and any(query and query.lookup for query in (alone, joined)):
            raise BadValueError("--at is not for a question about the records. Say which records in the question.")
        if outputs and not _takes_outputs(alone, joined, outputs):
            raise BadValueError("--output does not fit this question. Leave it out, and name the output in words.")
        if joined and (lost := _lost_inputs(model, alone, joined, point)):
            raise BadValueError(f"The question gives or seeks {listing(lost)} itself. Leave that out of --at.")
    return " Then ".join(request + stated for request in requests)


def _takes_outputs(alone: Query | None, joined: Query | None, outputs: list[Variable]) -> bool:
    if alone and alone.lookup and not (joined and joined.lookup):
        return False
    return joined is None or {variable.name for variable in outputs} <= set(joined.outputs)


def _lost_inputs(model: Model, alone: Query | None, joined: Query, point: Point) -> list[str]:
    """Each value must be held, or be where a change starts. A grade is only a base, which the question may vary."""
    held = model.expand({**joined.at, **joined.start})
    sought = alone.inputs if alone and alone.kind in ("optimise", "window") else ()

    def is_held(name: str, value: float | str) -> bool:
        found = held.get(name)
        if isinstance(value, str) or not isinstance(found, float | int):
            return found == value
        return math.isclose(found, value, rel_tol=_ROUNDING)

    own = [variable.name for variable in model.inputs if variable.name in point]
    return [name for name in own if name in sought or not is_held(name, point[name])]
