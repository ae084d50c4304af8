"""Putting a turn together into a whole Query of a given kind, or one short question."""

from collections.abc import Callable
from dataclasses import replace

from isoline.agent.questions import applying, searches
from isoline.agent.questions.reading import Unclear
from isoline.agent.questions.scope import labels
from isoline.agent.questions.slots import Value
from isoline.agent.questions.turn import Turn, sides, without
from isoline.agent.questions.values import which_of
from isoline.data.units import convert
from isoline.explainers.query import Basis, Kind, Query

_BASES: tuple[Basis, ...] = ("percent", "unit", "range")


def compose(turn: Turn, kind: Kind) -> Query:
    says, slots, last = turn.wording.says, turn.slots, turn.last
    kind = _able_to_test(turn, kind) if slots.limits or (turn.wants_specs and kind == "effect") else kind
    own = {variable.name: variable.unit for variable in (*turn.model.inputs, *turn.model.outputs)}
    spoken = {**last.units, **slots.units}
    units = {name: unit for name, unit in spoken.items() if name in own and convert(1, unit, own[name]) != 1}
    query = Query(
        kind,
        turn.outputs(kind),
        units=units,
        chance=slots.chance or (last.chance if turn.repeats(kind) else Query.chance),
        ignore_others=says("flags.ignore_others") or (turn.repeats(kind) and last.ignore_others),
        extrapolate=says("flags.extrapolate"),
    )
    for name, levels in slots.choices.items() if kind != "optimise" else ():
        raise which_of(turn.model.input(name), levels)
    applying.require_place(turn, kind)
    query = _BUILDERS[kind](turn, applying.carried(turn, query))
    return _with_all_placed(turn, applying.with_levers(turn, query))


def _able_to_test(turn: Turn, kind: Kind) -> Kind:
    """Only a prediction or a search can test a limit on an output. For a rank or a why, it is the reason for asking."""
    if kind == "reliability" and turn.topic != "next test":
        return "predict" if turn.point() else "window"
    return "window" if kind in ("effect", "map") else kind


def _with_all_placed(turn: Turn, query: Query) -> Query:
    """No number is lost: one that this kind has no place for is asked about."""
    slots, limited = turn.slots, {limit.name for limit in query.limits}
    for name in [*slots.bounds, *slots.pairs]:
        is_placed = name in limited or name in query.end or name in query.at
        if not is_placed and query.kind != "about":
            raise Unclear(f"At which one value of {turn.model.input(name).label}?", lead=f", sorry, {name}")
    is_plain_prediction = (
        query.kind == "predict"
        and not turn.wording.says("flags.passes")
        and not turn.wording.where("want", "reach", "meet")
    )
    for token in slots.loose if query.kind in ("effect", "change", "rank", "map") or is_plain_prediction else ():
        raise Unclear(f"What does {token.text} refer to?", (token.end, token.end))
    for token in slots.free if query.kind == "change" and len(query.inputs) == 1 else ():
        # "Knock 40 off the cement, and the slag makes up for it" moves two.
        if turn.model.card.from_table and token.variable.unit == turn.model.input(query.inputs[0]).unit:
            raise Unclear(f"By how much does {token.variable.label} change?", (token.end, token.end), "by")
    if query.kind == "change" and any(slots.wishes) and turn.wording.says("flags.goal_with"):
        name = query.inputs[0]
        raise Unclear(f"At which one value of {turn.model.input(name).label}?", lead=f", sorry, {name}")
    if query.kind == "change" and (slots.limits or turn.wants_specs or (query.swap and slots.targets)):
        # "Will it still pass after the move?"
        return replace(
            query,
            kind="predict",
            inputs=(),
            at={**query.at, **query.end},
            start={},
            end={},
            limits=tuple(turn.output_limits(inherit=False).values()),
        )
    return query


def _stated_point(turn: Turn) -> dict[str, Value]:
    is_typical = turn.wording.says("flags.typical") or turn.slots.levers.costs
    if not (point := turn.point()) and not turn.slots.valued and not is_typical:
        raise Unclear(f"At what values of {labels(turn.model.inputs)}?", lead=" at")
    return point


def _predict(turn: Turn, query: Query) -> Query:
    at, slots = _stated_point(turn), turn.slots
    for variable in (token.variable for token in slots.free if token.variable.name not in at):
        if len(turn.model.inputs) <= 2:
            raise Unclear(f"At what value of {variable.label}?", lead=f", {variable.name}")
    limits = turn.output_limits(inherit=turn.last.kind in ("window", "predict") and not slots.outputs)
    if not limits and turn.wording.says("flags.specification"):
        raise searches.ask_for_limits(turn, query.outputs)
    return replace(query, at=at, limits=tuple(limits.values()))


def _why(turn: Turn, query: Query) -> Query:
    return replace(query, at=_stated_point(turn))


def _reliability(turn: Turn, query: Query) -> Query:
    goes_on = turn.repeats("reliability") and turn.last.topic == "next test" and not turn.clearly("reliability")
    if turn.topic == "next test" or goes_on:
        return replace(
            query, at=dict(turn.slots.at), topic="next test", limits=tuple(turn.input_limits("reliability").values())
        )
    return replace(query, at=turn.point())


def _second_values(turn: Turn, query: Query) -> Query:
    """Two values of a held input ask for the same analysis at each."""
    first, second = (without(side, query.inputs) for side in sides(turn.slots.pairs))
    limits = tuple(limit for name, limit in turn.input_limits(query.kind).items() if name in query.inputs)
    return replace(query, at={**query.at, **first}, end=second, limits=limits)


def _effect(turn: Turn, query: Query) -> Query:
    slots, last, inputs = turn.slots, turn.last, _varied(turn)
    is_here = turn.wording.says("links.there") and last.kind in ("predict", "why", "reliability", "optimise", "rank")
    is_same = turn.repeats("effect") and inputs == last.inputs and not slots.bounds
    at = turn.point() if is_here or is_same else turn.held("effect", inputs)
    return _second_values(turn, replace(query, inputs=inputs, at=at))


def _varied(turn: Turn) -> tuple[str, ...]:
    slots, last, everything = turn.slots, turn.last, [variable.name for variable in turn.model.inputs]
    is_other = turn.wording.says("links.other") and len(last.inputs) == 1
    for names in (
        turn.free(needs_one=True) or slots.repeated or list(slots.bounds) or slots.ranges,
        [name for name in everything if name not in last.inputs] if is_other else [],
        everything if turn.wording.says("flags.every_input") else [],
        last.inputs if last.kind in ("effect", "change", "inverse") else [],
        list(slots.at) if len(slots.at) == 1 else [turn.memory.focus] * bool(turn.memory.focus),
        everything if len(everything) == 1 or (slots.at and turn.clearly("effect")) else [],
    ):
        if names:
            return tuple(names)
    raise Unclear(f"Which input do you want to vary: {labels(turn.model.inputs, 'or')}?", lead=", effect of")


def _change(turn: Turn, query: Query) -> Query:
    if swap := applying.swapped(turn, query):
        return swap
    slots, last, known, earlier = turn.slots, turn.last, turn.memory.point, turn.memory.earlier
    pairs = dict(slots.pairs)
    if turn.repeats("change") and not pairs and set(slots.moved) <= set(last.end):
        pairs = {name: (start, slots.at.get(name, last.end[name])) for name, start in last.start.items()}
    # A value that replaces one under discussion is a move too, if it was spoken as one or nothing else moves.
    for name in slots.moved if pairs else slots.at:
        if name not in pairs and known.get(name, slots.at[name]) != slots.at[name]:
            pairs[name] = known[name], slots.at[name]
    pairs = pairs or {name: (earlier[name], now) for name, now in known.items() if earlier.get(name, now) != now}
    if not pairs:
        raise Unclear(f"Which two settings of {labels(turn.model.inputs)} shall I compare?")
    start, end = sides(pairs)
    return replace(query, inputs=tuple(pairs), start=start, end=end, at=without(turn.point(), pairs))


def _rank(turn: Turn, query: Query) -> Query:
    slots, is_repeat = turn.slots, turn.repeats("rank")
    said = (basis for basis in _BASES if turn.wording.says(f"basis.{basis}"))
    inputs = tuple(dict.fromkeys([*turn.free(), *slots.repeated])) or (turn.last.inputs if is_repeat else ())
    if len(inputs) < 2:
        rest = tuple(
            variable.name
            for variable in turn.model.inputs
            if variable.name not in {*slots.excluded, *slots.levers.given}
        )
        inputs = rest if len(rest) < len(turn.model.inputs) else ()
    return replace(
        query,
        inputs=inputs,
        at=turn.point() if turn.leans_back or is_repeat else dict(slots.at),
        basis=next(said, turn.last.basis if is_repeat else "range"),
        limits=tuple(turn.input_limits("rank").values()),
        least_first=turn.wording.says("flags.least") and not turn.wording.where("'most"),
    )


def _map(turn: Turn, query: Query) -> Query:
    slots, last = turn.slots, turn.last
    axes = tuple(
        dict.fromkeys([*turn.free(needs_one=len(slots.free) > 1), *slots.repeated, *slots.ranges, *slots.bounds])
    )
    if len(axes) < 2:
        hinted = dict.fromkeys([*axes, *(t.variable.name for t in slots.faint if len(t.variables) == 1)])
        axes = tuple(hinted) if len(hinted) == 2 else axes
    if (turn.repeats("map") or (last.kind == "effect" and turn.leans_back)) and len(axes) < 2:
        kept = [name for name in last.inputs if name not in (*axes, *slots.excluded, *slots.at)]
        axes = (*kept[: 2 - len(axes)], *axes)
    if len(axes) > 2:
        question = f"A map has two axes. Which two of {labels(map(turn.model.input, axes))}?"
        rest = "".join(f", {name} {value}" for name, value in slots.at.items())
        raise Unclear(question, (0, len(turn.wording.text)), f"{' and '.join(query.outputs)}{rest}: map over")
    query = _second_values(turn, replace(query, inputs=axes, at=turn.held("map", axes)))
    if last.kind == "map" and turn.clearly("change"):
        end = {name: value for name, value in slots.at.items() if last.at.get(name) != value}
        outputs = tuple(dict.fromkeys(last.outputs + query.outputs))
        return replace(query, outputs=outputs, inputs=last.inputs, at=dict(last.at), end=end)
    # With one input left open, the map is a curve.
    unheld = tuple(variable.name for variable in turn.model.inputs if variable.name not in query.at)
    return replace(query, kind="effect", inputs=unheld) if len(unheld) == 1 and len(axes) < 2 else query


def _about(turn: Turn, query: Query) -> Query:
    outputs = tuple(turn.slots.outputs) or tuple(variable.name for variable in turn.model.outputs)
    topic = turn.topic or (turn.last.topic if turn.repeats("about") else "overview")
    inputs = tuple(dict.fromkeys([*turn.free(), *turn.slots.at, *turn.slots.pairs, *turn.slots.bounds]))
    return replace(query, outputs=outputs, inputs=inputs, at=dict(turn.slots.at), topic=topic)


_BUILDERS: dict[Kind, Callable[[Turn, Query], Query]] = {
    "predict": _predict,
    "effect": _effect,
    "change": _change,
    "rank": _rank,
    "why": _why,
    "reliability": _reliability,
    "map": _map,
    "optimise": searches.optimise,
    "window": searches.window,
    "inverse": searches.inverse,
    "about": _about,
}
