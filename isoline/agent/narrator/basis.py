"""Wording for what a model says of its own basis, and for values restated in its shorthands."""

import numpy as np

from isoline.agent.narrator import shorthands, timing
from isoline.agent.narrator.effects import LANDMARKS
from isoline.agent.narrator.writer import Writer
from isoline.data.numbers import with_unit
from isoline.data.variables import listing
from isoline.explainers.analyses.effect import EffectFacts
from isoline.explainers.analyses.maps import MapFacts
from isoline.explainers.analyses.window import WindowFacts
from isoline.explainers.facts import Facts


def basis(w: Writer, facts: Facts) -> None:
    """What the model itself says of the points that the answer rests on."""
    query, model, w.topic = facts.query, facts.model, ""
    if query.kind == "about":
        return
    timing.why_unclear(w)
    places = [{**facts.held, **facts.found, **point} for point in (query.start, {**query.start, **query.end})]
    for shorthand, (name, *others) in model.shorthands.items():
        is_said = any(f"a {shorthand.name} " in sentence.text for sentence in w.sentences)
        if not others and not is_said and (values := _values_given(facts, name)):
            amounts, unit = [shorthands.amount(w, shorthand, value) for value in values], shorthand.unit
            own = with_unit(listing([w.value(name, value, bare=True) for value in values], "or"), w.unit(name))
            w.say("caveat", f"{w.label(name)} {own} is a {shorthand.name} of {with_unit(listing(amounts, 'or'), unit)}")
    curves = [effect.curve for effect in facts.effects] if isinstance(facts, EffectFacts) else []
    ends = [curve.points[curve.covered[end]] for curve in curves for end in (0, -1)]
    places += [{**landscape.highest.at} for landscape in facts.landscapes] if isinstance(facts, MapFacts) else []
    varied = query.inputs or [variable.name for variable in model.inputs] * (query.kind == "rank")
    for caveat in model.caveats(query.outputs, np.array([*map(model.row, places), *ends]), varied):
        w.say("caveat", caveat)


def _values_given(facts: Facts, name: str) -> list[float]:
    """The values of one input that the answer turns on."""
    query, variable = facts.query, facts.model.input(name)
    if isinstance(facts, WindowFacts) and facts.box:
        ends = [end for limit in facts.box.ranges if limit.name == name for end in (limit.low, limit.high)]
        if inner := [end for end in ends if variable.low < end < variable.high]:
            return inner
    values = [float(point[name]) for point in (query.at, query.start, query.end, facts.found) if name in point]
    return list(dict.fromkeys(values)) or list(LANDMARKS if query.kind == "effect" and name in query.inputs else ())
