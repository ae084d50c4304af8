"""Specifications as engineers type them, read by the reader of questions and then held to what they name."""

import re
from collections.abc import Sequence
from dataclasses import replace

from isoline.agent.questions import read_question
from isoline.agent.questions.wording import Wording
from isoline.errors import BadValueError
from isoline.estimators.model import Model
from isoline.explainers.phrasing import Phrasing
from isoline.explainers.query import Limit, Query

MAX_SPECS = 20
MAX_CHARACTERS = 200
# Notation that a question does not use, each with the words for it.
_NOTATION = (
    (re.compile(r"\s*(?:\.{2,}|…)\s*"), " to "),
    (re.compile(r"^([-−+.\d][^<≤]*)[<≤]=?([^<≤=]+)[<≤]=?(.+)$"), r"\2 from \1 to \3"),
)


def window_query(model: Model, specs: Sequence[str]) -> Query | None:
    """Limits on outputs, and any limits or values for inputs. With none on an output, the recipe's are taken."""
    if len(specs) > MAX_SPECS or any(len(spec) > MAX_CHARACTERS for spec in specs):
        raise BadValueError(f"A report takes {MAX_SPECS} specs of {MAX_CHARACTERS} characters. Give one limit in each.")
    outputs = {variable.name for variable in model.outputs}
    on_inputs = [spec for spec in specs if (named := _named(model, spec)) and not named & outputs]
    parts = [_read(model, spec) for spec in specs if spec not in on_inputs]
    usual = tuple(Limit(name, *rule.ends) for name, rule in model.card.practice.specs.items())
    query = Query("window", limits=() if parts else usual)
    if not (first := next(iter(parts[0].limits if parts else usual), None)):
        if on_inputs:
            raise BadValueError(f"The spec {on_inputs[0]!r} limits no output. Add one such as {_example(model)}.")
        return None
    for part in (*parts, *(_read(model, spec, beside=first) for spec in on_inputs)):
        if clash := [name for name, value in part.at.items() if query.at.get(name, value) != value]:
            raise BadValueError(f"The specs give {clash[0]} two values. Keep one.")
        limits, units = (*query.limits, *part.limits), {**query.units, **part.units}
        query = replace(query, limits=tuple(dict.fromkeys(limits)), at={**query.at, **part.at}, units=units)
    return query


def _read(model: Model, spec: str, beside: Limit | None = None) -> Query:
    """An input's limit is read `beside` one on an output, since alone it asks for nothing."""
    text = spec.strip()
    for pattern, words in _NOTATION:
        text = pattern.sub(words, text)
    opening = f"{Phrasing(model, {}).limit(beside)}, with " if beside else ""
    reading = read_question(model.spoken, f"Which settings give {opening}{text}?")
    if query := reading.query:
        query = replace(query, limits=tuple(one for one in query.limits if not beside or one.name != beside.name))
        taken, named = {*query.at, *(limit.name for limit in query.limits)}, _named(model, text)
        # The reader would give "yield > 480 °C" to whichever output is a temperature.
        if query.kind == "window" and taken and taken == named:
            return query
    reason = reading.message if reading.status == "declined" else f"Write it as {_example(model)}, in a unit that fits."
    raise BadValueError(f"Cannot read the spec {spec!r}. {reason}")


def _named(model: Model, text: str) -> set[str]:
    wording = Wording(model.spoken, text)
    return {wording.tokens[index].variable.name for index in wording.where("input", "output")}


def _example(model: Model) -> str:
    output = model.outputs[0]
    low, high = (f"{float(f'{output.low + share * output.span:.2g}'):g}" for share in (0.4, 0.8))
    return f'"{output.label} >= {low}" or "{output.label} {low}..{high}"'
