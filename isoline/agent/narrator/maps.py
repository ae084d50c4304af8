"""Wording for maps."""

from isoline.agent.narrator import effects, points
from isoline.agent.narrator.writer import Role, Writer
from isoline.crosscheck.claims import Quote, Value, Within
from isoline.data.numbers import significant
from isoline.data.variables import Point, listing
from isoline.explainers.analyses.maps import Landscape, MapFacts

# Outputs whose correlation over the map is weaker than this go their own ways.
_TOGETHER = 0.5


def surface(w: Writer, facts: MapFacts) -> None:
    here = [landscape.here for landscape in facts.landscapes if landscape.here]
    if facts.support:
        w.say("lead", f"at {w.place(_on_axes(facts, facts.support.at))}, {points.values(w, here)}")
        points.measured_nearby(w, here)
        points.intervals(w, here)
        gradients = [gradient for landscape in facts.landscapes for gradient in landscape.gradients]
        points.slopes(w, gradients, "lead")
        points.deviations(w, here)
        points.density(w, facts.support)
        points.other_gradients(w, gradients)
    for landscape in facts.landscapes:
        w.topic = landscape.view.output
        if landscape.gaps:
            _comparison(w, facts, landscape)
        opening = w.at(landscape.view.held) if not w.sentences else ""
        low, high = (
            f"{w.mean(p.output, p.mean, p.at)} at {w.place(_on_axes(facts, p.at))}"
            for p in (landscape.lowest, landscape.highest)
        )
        near = "near the records, " if w.model.card.from_table and not facts.sparse else ""
        text = f"{opening}{near}{w.label(landscape.view.output)} ranges from {low} to {high}"
        w.say("evidence" if facts.support else "lead", text)
        _beyond_records(w, landscape, "evidence" if facts.support else "caveat")
    if facts.agreement is not None and abs(facts.agreement) >= _TOGETHER and not facts.support:
        w.topic = ""
        digits = w.stated(Quote("the correlation", facts.agreement), significant(facts.agreement, 2), "", {})
        way = "rise and fall together" if facts.agreement > 0 else "move in opposite directions"
        w.say("evidence", f"over the map, {w.labels(list(facts.query.outputs[:2]))} {way} (correlation {digits})")
    for landscape in () if facts.support else facts.landscapes:
        for one in landscape.effects:
            w.topic = f"{one.curve.input} on {one.curve.output}"
            effects.course(w, one, "evidence", f"at {w.place(_on_axes(facts, one.curve.held))}, ")


def _beyond_records(w: Writer, landscape: Landscape, role: Role) -> None:
    output = w.variables[landscape.view.output]
    slack = w.model.flat_swing(output.name)
    for end, excess, limits, word in (
        (landscape.lowest, output.low - landscape.lowest.mean, Within(high=output.low), "low"),
        (landscape.highest, landscape.highest.mean - output.high, Within(low=output.high), "high"),
    ):
        if w.model.card.from_table and excess > slack:
            w.claim(Value(output.name), limits, end.at)
            w.say(role, f"no record is as {word} as {w.mean(output.name, end.mean, end.at)}, so that figure is a guess")


def _comparison(w: Writer, facts: MapFacts, landscape: Landscape) -> None:
    change = effects.change_of(landscape.gaps[0])
    ends = [f"{effects.by(w, gap)} at {w.place(_on_axes(facts, gap.start))}" for gap in landscape.gaps]
    going = f"going from {w.place(change.start)} to {w.place(change.end)}"
    w.say("lead", f"{going}, {w.label(landscape.view.output)} {listing(ends)}")


def _on_axes(facts: MapFacts, point: Point) -> Point:
    return {name: point[name] for name in facts.query.inputs if name in point}
