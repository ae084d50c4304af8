"""Wording for the answers that recommend a setting: optima, windows and inverses."""

from isoline.agent.narrator import plant, points, shorthands
from isoline.agent.narrator.effects import change_of, measured_move, move_clause
from isoline.agent.narrator.writer import MAX_INPUTS_IN_SENTENCE, Writer
from isoline.crosscheck.claims import Chance, Claim, Crossing, Equals, Span, Trend, Value, Within
from isoline.data.numbers import trimmed, with_unit
from isoline.data.units import convert
from isoline.data.variables import Point, listing
from isoline.explainers.analyses.inverse import InverseFacts
from isoline.explainers.analyses.optimise import OptimiseFacts, Optimum
from isoline.explainers.analyses.window import Box, WindowFacts
from isoline.explainers.query import COST
from isoline.explainers.settings import without

# A recommendation lists every input that it moves, up to this many.
MAX_MOVED = 14


def optimise(w: Writer, facts: OptimiseFacts) -> None:
    last = facts.optima[-1]
    if not last.feasible:
        _closest(w, facts, last)
        return
    if w.model.card.from_table and all(
        one.gain and one.gain.start == one.gain.end for one in facts.optima[: len(facts.goals)]
    ):
        typical = f"the typical case, where {points.values(w, last.predictions)}"
        w.say(
            "lead", f"{w.at(facts.held)}no setting of {w.labels(list(facts.free))} does clearly better than {typical}"
        )
        _for_the_plant(w, facts)
        points.intervals(w, last.predictions, opening="there, ")
        return
    for optimum in facts.optima:
        w.say("lead", (w.at(facts.held) if optimum is facts.optima[0] else "") + _optimum(w, facts, optimum))
    if last.gain and last.gain.trend == "unclear" and last.gain.size:
        w.claim(change_of(last.gain), Trend("unclear"), last.gain.start)
        w.say("caveat", f"the data cannot tell that {w.label(last.gain.output)} from the typical case's")
    if last.chance is not None:
        odds = points.chance_of(w, facts.limits, last.chance, last.support.at)
        outcome = "passes" if facts.query.aims else f"gives {w.limits(facts.limits)}"
        w.say("evidence" if facts.query.aims else "caveat", f"the chance that a new test there {outcome} is {odds}")
    _for_the_plant(w, facts, tuple(facts.query.aims))
    points.measured_nearby(w, last.predictions)
    points.intervals(w, last.predictions, opening="there, ")
    points.density(w, last.support, where=" there")
    chosen = {name: last.support.at[name] for name in facts.free}
    # After the sentences that say "there", which would otherwise seem to be of the typical case.
    plant.moved(w, last.account, "this setting" if last.output else "the compromise")
    if COST in facts.query.aims:
        plant.typical_cost(w, last.account)
    if w.model.card.from_table and (left := [name for name in chosen if name in facts.assumed]):
        w.say("caveat", f"moving {w.labels(left, MAX_MOVED)} from the typical case brings no clear gain")
    if bound := [x.name for x in facts.query.limits if chosen.get(x.name) in (x.low, x.high)]:
        w.say("evidence", f"the limit on {w.labels(bound)} binds")
    if ends := [n for n, value in chosen.items() if value and value in (w.variables[n].low, w.variables[n].high)]:
        w.say("evidence", f"that point is at the end of the range of {w.labels(ends)}, so the search stops there")


def _for_the_plant(w: Writer, facts: OptimiseFacts | WindowFacts, said: tuple[str, ...] = ()) -> None:
    plant.consequences(w, facts.account, said, "at the aim point, " if getattr(facts, "box", None) else "there, ")
    plant.out_of_spec(w, facts.account)
    plant.left_alone(w, facts.account)
    unasked = [name for name in facts.held if name not in {*facts.query.at, *facts.account.left_alone}]
    if unasked and w.model.card.from_table:
        w.say("evidence", f"only {w.labels(list(facts.free))} {'were' if facts.free[1:] else 'was'} free to vary")


def _closest(w: Writer, facts: OptimiseFacts, closest: Optimum) -> None:
    if facts.keeps_rules:
        gives = f"has a {_wanted(w)} chance of giving" if facts.query.aims else "gives"
        w.say("lead", f"{w.at(facts.held)}no setting{_where_data(w)}{_within(w)} {gives} {w.limits(facts.limits)}")
    else:
        plant.out_of_reach(w, facts.account, _where_data(w))
    w.say("lead", f"the closest is {_choice(w, closest.support.at)}, where {points.values(w, closest.predictions)}")
    if facts.query.aims and closest.chance is not None:
        odds = points.chance_of(w, facts.limits, closest.chance, closest.support.at)
        w.say("caveat", f"the chance that a new test there passes is {odds}")
    _for_the_plant(w, facts)


def _optimum(w: Writer, facts: OptimiseFacts, optimum: Optimum) -> str:
    name, aims, choice = optimum.output, facts.query.aims, _choice(w, optimum.support.at)
    figures = {aim: plant.amount(w, optimum.account, aim) for aim in aims}
    figures |= {p.output: w.mean(p.output, p.mean, p.at) for p in optimum.predictions}
    others = listing([f"{w.label(other)} is {figure}" for other, figure in figures.items() if other != name])
    if name is None:
        return f"an even compromise is {choice}, where {others}"
    end = "highest" if facts.goals[name] == "max" else "lowest"
    odds = f"a {_wanted(w)} chance of " if aims else ""
    proviso = f" with {odds}{w.limits(facts.limits)}" if facts.limits and optimum is facts.optima[0] else ""
    if aims and proviso:
        w.claim(Chance(facts.limits), Within(low=100 * facts.query.chance - 0.5), optimum.support.at)
    # Three long settings would leave no room for anything else, and the compromise is the one to run.
    is_brief = len(facts.optima) > 1 and len(facts.free) > MAX_INPUTS_IN_SENTENCE and bool(aims)
    text = f"the {end} {w.label(name)}{proviso or _where_data(w)} is {figures[name]}"
    text += "" if is_brief else f", at {choice}"
    return f"{text}, where {others}" if others else text


def _wanted(w: Writer) -> str:
    return f"{trimmed(100 * w.facts.query.chance)}%"


def _within(w: Writer) -> str:
    return " and inside the limits" if w.facts.account.standings else ""


def window(w: Writer, facts: WindowFacts) -> None:
    limits, opening = w.limits(facts.limits), w.at(facts.held)
    wanted = _wanted(w)
    if not facts.keeps_rules:
        plant.out_of_reach(w, facts.account, _where_data(w))
        w.say("lead", f"the closest is {_choice(w, facts.support.at)}, where {points.values(w, facts.predictions)}")
    elif box := facts.box:
        _claim_window(w, facts, box)
        plant.claim_kept(w, facts.account, _region(box))
        ranges = shorthands.limit(w, facts.bound) if facts.bound else _ranges(w, box)
        w.say("lead", f"{opening}with {ranges}, a new test has at least a {wanted} chance of giving {limits}")
        place = "at that bound," if facts.bound else f"aim for {_aim(w, box)}, where"
        w.say("lead", f"{place} {points.values(w, facts.predictions)}")
        if facts.others:
            others = listing([_other(w, facts, box, one) for one in facts.others], "or")
            w.say("caveat", f"a test has that chance too with {others}")
        if not facts.bound:
            odds = points.chance_of(w, facts.limits, facts.chance, facts.support.at)
            w.say("evidence", f"at the aim point, the chance that a new test passes is {odds}")
    else:
        w.claim(Chance(facts.limits), Within(high=100 * facts.query.chance), facts.support.at)
        w.say("lead", f"{opening}no setting{_where_data(w)}{_within(w)} has a {wanted} chance of giving {limits}")
        odds = points.chance_of(w, facts.limits, facts.chance, facts.support.at)
        choice = _choice(w, facts.support.at)
        w.say("lead", f"the best chance is {odds}, at {choice}, where {points.values(w, facts.predictions)}")
    _for_the_plant(w, facts)
    points.measured_nearby(w, facts.predictions)
    points.intervals(w, facts.predictions, opening="there, ")
    points.density(w, facts.support, where=" there")
    if facts.box and len(facts.box.ranges) > 1:
        w.say("evidence", "this box is one that fits inside the qualifying region, which the plot shows")
    if box := facts.nominal:
        for limit in facts.limits:
            w.claims.append(Claim(Value(limit.name), Within(limit.low, limit.high), _region(box)))
        w.say("lead", f"the prediction itself, with no margin for error, meets the limits with {_ranges(w, box)}")


def _claim_window(w: Writer, facts: WindowFacts, box: Box) -> None:
    """The chance is stated in whole per cent."""
    w.claims.append(Claim(Chance(facts.limits), Within(low=100 * facts.query.chance - 0.5), _region(box)))


def _other(w: Writer, facts: WindowFacts, box: Box, other: Box) -> str:
    """What sets another window apart from the first."""
    _claim_window(w, facts, other)
    if other.ranges != box.ranges:
        return w.limits(other.ranges)
    return w.place({name: value for name, value in other.aim.items() if value != box.aim[name]})


def inverse(w: Writer, facts: InverseFacts) -> None:
    name, output, reach = facts.curve.input, facts.curve.output, facts.reach
    target, opening = w.value(output, facts.target), w.at(facts.held)

    def crossing(value: float, *, measured: bool = False) -> str:
        stated = Equals.written(w.value(name, value, bare=True), w.unit(name))
        w.claim(
            Crossing(Value(output), facts.target, name, value), stated, {**facts.held, name: value}, measured=measured
        )
        return shorthands.setting(w, name, value)

    def in_measurements() -> None:
        if facts.measured is not None:
            places = " and at ".join(crossing(value, measured=True) for value in facts.measured)
            reaches = f"reaches {target} at {places}" if places else f"reaches {target} at no value of {w.label(name)}"
            w.say("caveat", f"in the measured {w.model.card.record_noun}, though, {w.label(output)} {reaches}")

    if not facts.solutions:
        if reach.trend == "unclear":
            w.say("lead", f"{opening}{move_clause(w, reach, name)}, so no value of it can be set to give {target}")
        else:
            w.say("lead", f"{opening}no value of {w.label(name)} in its range gives {w.a(output)} of {target}")
            in_measurements()
            w.say("lead", move_clause(w, reach, name))
        measured_move(w, reach, name, "caveat")
        return
    backed = [solution for solution in facts.solutions if not solution.sparse] or facts.solutions
    places = " and at ".join(crossing(solution.value) for solution in backed)
    w.say("lead", f"{opening}{w.label(output)} reaches {target} at {places}")
    if name in facts.query.start:
        step = backed[0].value - float(facts.query.start[name])
        size = convert(abs(step), w.variables[name].unit, w.unit(name), difference=True)
        more = f"{with_unit(trimmed(size, 3), w.unit(name))} {'less' if step < 0 else 'more'} {w.label(name)}"
        w.say("lead", f"that is {more} than at the start, which has {w.place(facts.query.start)}")
    in_measurements()
    if far := [crossing(solution.value) for solution in facts.solutions if solution not in backed]:
        w.say("caveat", f"{w.label(output)} also reaches {target} at {listing(far)}, far from any record")
    first = backed[0].prediction
    there = f"at {w.setting(name, backed[0].value)}, "
    plant.consequences(w, facts.account, where=there)
    points.measured_nearby(w, [first], f"near {w.setting(name, backed[0].value)}")
    points.intervals(w, [first], opening=there)
    if facts.assured is not None:
        w.claims.append(
            Claim(Value(output, "low"), Within(low=facts.target), {**facts.held, name: Span(facts.assured)})
        )
        w.say("lead", f"from {w.setting(name, facts.assured)} up, the whole 90% interval is at least {target}")
    w.say("evidence", move_clause(w, reach, name))
    measured_move(w, reach, name, "caveat")


def _where_data(w: Writer) -> str:
    return " near the records" if w.model.card.from_table and not w.facts.sparse else ""


def _choice(w: Writer, point: Point) -> str:
    """The inputs that were chosen. Among many, only those that depart from the typical case."""
    chosen, typical = without(point, *w.facts.held), w.model.point(w.model.typical())
    departing = {name: value for name, value in chosen.items() if value != typical[name]}
    if len(chosen) <= 2 or departing == chosen:
        return w.place(chosen, MAX_MOVED)
    return f"{w.place(departing, MAX_MOVED)} (other inputs typical)" if departing else "the typical case"


def _region(box: Box) -> dict[str, float | str | Span]:
    return {**box.aim, **{limit.name: Span(limit.low, limit.high) for limit in box.ranges}}


def _ranges(w: Writer, box: Box) -> str:
    ranges = [shorthands.limit(w, limit) for limit in box.ranges]
    typical = w.model.point(w.model.typical())
    rest = without(box.aim, *w.facts.held, *(limit.name for limit in box.ranges))
    departing = {name: value for name, value in rest.items() if value != typical[name]}
    text = listing([*ranges, *(w.setting(name, value) for name, value in departing.items())]) or "the typical case"
    return f"{text} (other inputs typical)" if departing != rest and (ranges or departing) else text


def _aim(w: Writer, box: Box) -> str:
    parts = []
    for limit in box.ranges:
        aim, variable, unit = float(box.aim[limit.name]), w.variables[limit.name], w.unit(limit.name)
        tolerance = convert(min(aim - limit.low, limit.high - aim), variable.unit, unit, difference=True)
        spread = f"{w.value(limit.name, aim, bare=True)} ± {with_unit(trimmed(tolerance), unit)}"
        parts.append(f"{variable.label} {w.value(limit.name, aim) if variable.log else spread}")
    return listing(parts) or "that setting"
