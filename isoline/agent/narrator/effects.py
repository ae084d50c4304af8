"""Wording for effects and changes."""

from collections.abc import Sequence

from isoline.agent.narrator import plant, points
from isoline.agent.narrator.points import TREND_CLAIMS
from isoline.agent.narrator.writer import Role, Writer
from isoline.crosscheck.claims import WHOLE, Change, Claim, Quote, Size, Slope, Span, Stderr, Value, Within
from isoline.data.glossary import property_named
from isoline.data.variables import Point, listing
from isoline.explainers import moves
from isoline.explainers.analyses.change import ChangeFacts
from isoline.explainers.analyses.effect import Effect, EffectFacts, Interaction
from isoline.explainers.gaps import Tail
from isoline.explainers.moves import Move
from isoline.explainers.settings import without

MAX_CATEGORIES = 7
LANDMARKS = (0.1, 1.0, 10.0, 100.0)


def effect(w: Writer, facts: EffectFacts) -> None:
    for one in facts.effects:
        w.topic = f"{one.curve.input} on {one.curve.output}"
        opening = w.at(one.local.at if one.local else one.curve.held) if one is facts.effects[0] else ""
        if one.local:
            consequence = _consequence(one.local.output, one.local.trend, w.label(one.local.input))
            w.say("lead", f"{opening}{w.label(one.curve.output)} {points.slope_clause(w, one.local)}{consequence}")
            points.measured_slope(w, one.local)
            points.slope_error(w, one.local)
        course(w, one, "evidence" if one.local else "lead", "" if one.local else opening)


def in_brief(w: Writer, facts: EffectFacts, *, names_held: bool = True) -> None:
    """One sentence an input, for a list that compares models or for a report's first page."""

    def outcome(one: Effect) -> str:
        name, (first, *rest) = one.curve.input, one.stretches
        parts = [
            by(w, part) + (f" (measured: {by(w, part.measured, measured=True)})" if part.measured else "")
            for part in one.stretches
        ]
        turns = [f" up to {w.value(name, part.start[name])}, then " for part in rest]
        return f"{w.label(first.output)} " + "".join(a + b for a, b in zip(parts, [*turns, ""], strict=True))

    for name in dict.fromkeys(one.curve.input for one in facts.effects):
        effects = [one for one in facts.effects if one.curve.input == name]
        # A curve whose ends agree is told by the one part of it that moves.
        parts, held = effects[0].stretches, without(effects[0].curve.held, "Mn", *facts.query.at)
        parts = parts if len(effects) == 1 else (effects[0].overall,)
        stretch = w.stretch(name, parts[0].start[name], parts[-1].end[name]) + (
            f" at {w.place(held)}" if held and names_held else ""
        )
        going = "changed from" if w.variables[name].levels else "from"
        w.say("lead", f"with {w.label(name)} {going} {stretch}, {listing([outcome(one) for one in effects])}")


def course(w: Writer, one: Effect, role: Role, opening: str = "") -> None:
    """The curve from end to end, then whatever qualifies it."""
    name, (first, *rest) = one.curve.input, one.stretches
    if w.variables[name].levels and first.clear:
        _categories(w, one, role, opening)
    else:
        _stretches(w, one, role, opening)
    qualifier: Role = "caveat" if role == "lead" else role
    disputed = [part for part in one.stretches if part.measured]
    for part in () if one.local and one.local.measured and not rest else disputed:
        measured_move(w, part, name, qualifier)
    if one.confounded:
        ignored = _direction(w, one.confounded)
        w.say(
            qualifier,
            f"with the other inputs left to move as they did in the records, {w.label(first.output)} {ignored} with "
            f"{w.label(name)} instead",
        )
    if one.interaction:
        _interaction(w, one.interaction, name, qualifier)
    if one.partner:
        entangled(w, name, one.partner, qualifier)
    if one.tails:
        w.say(
            qualifier if one.curve.is_thin else "evidence",
            f"{few_reach(w, one.tails)}, so the effect there is uncertain",
        )
    elif one.curve.coverage < 0.7 and not w.variables[name].levels:
        w.say(
            "evidence",
            f"with the other inputs as held, the records back only that part of the range of {w.label(name)}",
        )
    if name == w.model.card.sweep:
        _decades(w, one)
    elif one.bend:
        # A long name has just been said, and its unit tells what the value is of.
        where = "at" if len(w.label(name)) > 2 and w.unit(name) else f"where {w.label(name)} is"
        ends = [f"{points.slope_clause(w, end)} {where} {w.value(name, end.at[name])}" for end in one.bend]
        w.say("evidence", f"{w.label(first.output)} {', but '.join(ends)}")
    elif first.clear and not (rest or disputed or one.local or w.variables[name].log or w.variables[name].levels):
        w.say("evidence", f"on average, {w.label(first.output)} {_average_slope(w, first, name)}")
    if not rest:
        _error(w, first, f" with {w.label(name)}")


def _stretches(w: Writer, one: Effect, role: Role, opening: str) -> None:
    name, (first, *rest) = one.curve.input, one.stretches
    text = move_clause(w, first, name)
    for part in rest:
        claim_trend(w, part)
        reached = w.mean(part.output, part.after, part.end)
        text += f", then {part.trend} to {reached} at {w.setting(name, part.end[name])}"
    w.say(role, opening + text + ("" if rest else _consequence(first.output, first.trend, w.label(name))))
    if rest and (quality := _inverse_quality(first.output)):
        for part in one.stretches[:2]:
            claim_trend(w, part)
        w.say(
            "evidence",
            f"{quality} {'peaks' if first.trend == 'falls' else 'dips'} near {w.setting(name, first.end[name])}",
        )


def _decades(w: Writer, one: Effect) -> None:
    """Over several powers of ten, a few values say more than slopes do."""
    name, output = one.curve.input, one.curve.output
    places = [{**one.curve.held, name: value} for value in LANDMARKS if one.curve.x[0] < value < one.curve.x[-1]]
    means = [float(w.model.mean(output, w.model.row(place)[None])[0]) for place in places]
    if values := [f"{w.mean(output, m, at)} at {w.value(name, at[name])}" for m, at in zip(means, places, strict=True)]:
        w.say("evidence", f"{w.label(output)} is {listing(values)}")


def _categories(w: Writer, one: Effect, role: Role, opening: str) -> None:
    """From the highest mean to the lowest. Among many, the middle ones go unlisted."""
    curve, variable = one.curve, w.variables[one.curve.input]
    order = sorted(curve.covered, key=lambda index: -curve.mean[index])
    shown = order if len(order) <= MAX_CATEGORIES else order[: MAX_CATEGORIES - 1] + order[-1:]
    claim_trend(w, one.overall)
    first, *rest = (
        (w.mean(curve.output, curve.mean[index], {**curve.held, variable.name: level}), w.value(variable.name, level))
        for index in shown
        for level in [variable.levels[index]]
    )
    values = listing([f"{first[0]} for {variable.label} {first[1]}", *(f"{mean} for {level}" for mean, level in rest)])
    unlisted = f", with {len(order) - len(shown)} more between the last two" * (len(order) > len(shown))
    w.say(role, f"{opening}{w.label(curve.output)} is {values}{unlisted}")
    if far := [f'"{level}"' for index, level in enumerate(variable.levels) if index not in curve.covered]:
        w.say("evidence", f"no records lie near this case for {listing(far[:MAX_CATEGORIES], 'or')}")


def _interaction(w: Writer, pair: Interaction, name: str, role: Role) -> None:
    low, high, asked = pair.low, pair.high, pair.other in w.facts.query.end
    sides = [f"{by(w, side)} at {w.setting(pair.other, side.start[pair.other])}" for side in (low, high)]
    text = f"as {w.label(name)} goes from {w.stretch(name, low.start[name], low.end[name])}, {w.label(low.output)} "
    if asked:
        w.say(role, text + " and ".join(sides))
        measured_move(w, high, name, role, f"at {w.setting(pair.other, high.start[pair.other])}, ")
        return
    reverses = low.clear and high.clear and low.trend != high.trend
    w.say(role if reverses else "evidence", f"the effect depends on {w.label(pair.other)}: {text}{' but '.join(sides)}")


def change(w: Writer, facts: ChangeFacts) -> None:
    first = facts.moves[0]
    if len(facts.moved) == 1:
        name = facts.moved[0]
        going = f"as {w.label(name)} goes from {w.stretch(name, first.start[name], first.end[name])}"
    else:
        start, end = ({name: point[name] for name in facts.moved} for point in (first.start, first.end))
        if all(w.model.abbreviated(point)[0] for point in (w.facts.query.start, w.facts.query.end)):
            start, end = dict(w.facts.query.start), dict(w.facts.query.end)
        going = f"going from {w.place(start)} to {w.place(end)}"
    if facts.swept:
        going += f", the gap in {w.label(first.output)} is widest at {_widest(w, first, facts.swept)}: there"
    for one in facts.moves:
        w.topic = one.output
        opening = f"{w.at(facts.held)}{going}, " if one is first else ""
        w.say("lead", f"{opening}{w.label(one.output)} {_from_to(w, one)}{_consequence(one.output, one.trend)}")
    for one in facts.moves:
        w.topic = one.output
        if one.measured:
            measured_move(w, one, None, "caveat")
        if one.output in facts.elsewhere:
            _elsewhere(w, one.output, facts.elsewhere[one.output])
        _error(w, one)
    w.topic = ""
    plant.asked(w, facts.account)
    plant.consequences(w, facts.account, facts.query.computed)
    if facts.query.swap:
        plant.start_of(w, facts.query.swap)
    points.intervals(w, facts.after, opening="after the change, ")
    if facts.swept:
        _at_landmarks(w, first, facts.swept)


def _elsewhere(w: Writer, output: str, quartiles: tuple[float, float]) -> None:
    low, high = (
        f"a {'rise' if size > 0 else 'fall'} of {w.quoted_size('a quartile of the change', output, size)}"
        for size in quartiles
    )
    w.say("caveat", "that depends on the starting point, so state your own")
    w.say("caveat", f"from the recorded settings, the middle half of the same moves runs from {low} to {high}")


def _widest(w: Writer, widest: Move, name: str) -> str:
    """The true peak may lie between two of the values that were tried."""
    most = abs(widest.size) + w.model.flat_swing(widest.output) / 10
    w.claims.append(Claim(Size(change_of(widest)), Within(high=most), {**widest.start, name: WHOLE}))
    return w.setting(name, widest.start[name])


def _at_landmarks(w: Writer, one: Move, name: str) -> None:
    w.topic, parts = one.output, []
    for value in LANDMARKS:
        start, end = (w.model.row({**point, name: value}) for point in (one.start, one.end))
        parts.append(f"{_levels(w, moves.move(w.model, one.output, start, end))} at {w.value(name, value)}")
    w.say("caveat", f"the gap depends on {w.label(name)}: {w.label(one.output)} goes {listing(parts)}")


def claim_trend(w: Writer, move: Move, *, measured: bool = False) -> None:
    if move.margin:
        w.claim(change_of(move), Within(-move.margin, move.margin), move.start)
    else:
        w.claim(change_of(move), TREND_CLAIMS[move.trend], move.start, measured=measured)


def entangled(w: Writer, name: str, partner: tuple[str, float], role: Role) -> None:
    digits = w.stated(Quote("the correlation", partner[1]), f"{partner[1]:.2f}", "", {})
    pair = w.labels(sorted([name, partner[0]], key=w.model.column))
    w.say(role, f"{pair} move together in the records (correlation {digits}), so their effects are hard to separate")


def few_reach(w: Writer, tails: Sequence[Tail]) -> str:
    def reach(tail: Tail) -> str:
        count = w.stated(Quote("the records beyond", tail.count), str(tail.count), "", {})
        side = f"{'above' if tail.is_high else 'below'} {w.value(tail.input, tail.edge)}"
        return f"{count} {'has' if tail.count == 1 else 'have'} {w.label(tail.input)} {side}"

    return f"of the {tails[0].heats:,} {w.model.card.record_noun}, only {listing([reach(tail) for tail in tails])}"


def change_of(move: Move) -> Change:
    moved = [name for name in move.start if move.start[name] != move.end[name]]
    return Change(Value(move.output), _only(move.start, moved), _only(move.end, moved))


def move_clause(w: Writer, move: Move, name: str) -> str:
    """A move along one input, as a whole clause."""
    output, label, stretch = w.label(move.output), w.label(name), w.stretch(name, move.start[name], move.end[name])
    claim_trend(w, move)
    if move.trend == "unclear":
        return f"{label} has no clear effect on {output}" + ("" if w.variables[name].levels else f" from {stretch}")
    if move.trend == "flat":
        size = w.size(change_of(move), move.output, move.size, move.start)
        return f"{output} is flat as {label} goes from {stretch}, changing by only {size}"
    return f"{output} {move.trend} {_levels(w, move)} as {label} goes from {stretch}"


def measured_move(w: Writer, move: Move, name: str | None, role: Role, opening: str = "") -> None:
    """The measured figure beside the equation's: as slopes along the input named, or else as a change."""
    if (measured := move.measured) is None:
        return
    opening += f"in the measured {w.model.card.record_noun}, though, {w.label(move.output)}"
    if name is None:
        w.say(role, f"{opening} {by(w, measured, measured=True)}")
        return
    variable = w.variables[name]
    whole = (move.start[name], move.end[name]) == (variable.low, variable.high)
    stretch = "" if whole else f" from {w.stretch(name, move.start[name], move.end[name])}"
    found = _average_slope(w, measured, name, measured=True) + ("" if measured.clear else f" with {variable.label}")
    w.say(role, f"{opening} {found}{stretch}, whereas in the equation it {_average_slope(w, move, name)}")


def _from_to(w: Writer, move: Move) -> str:
    if move.clear:
        return f"{by(w, move)}, {_levels(w, move)}"
    claim_trend(w, move)
    return f"goes {_levels(w, move)}, which is {'flat' if move.trend == 'flat' else 'no clear change'}"


def _levels(w: Writer, move: Move) -> str:
    return (
        f"from {w.mean(move.output, move.before, move.start, bare=True)} to {w.mean(move.output, move.after, move.end)}"
    )


def by(w: Writer, move: Move, *, measured: bool = False) -> str:
    claim_trend(w, move, measured=measured)
    if not move.clear:
        return "is flat" if move.trend == "flat" else "shows no clear change"
    return f"{move.trend} by {w.size(change_of(move), move.output, move.size, move.start, measured=measured)}"


def _direction(w: Writer, move: Move) -> str:
    w.claim(change_of(move), Within(low=0) if move.size > 0 else Within(high=0), move.start)
    return "rises" if move.size > 0 else "falls"


def _average_slope(w: Writer, move: Move, name: str, *, measured: bool = False) -> str:
    if not move.clear:
        return by(w, move, measured=measured)
    variable, low, high = w.variables[name], float(move.start[name]), float(move.end[name])
    step = variable.step(low)
    slope = Slope(Value(move.output), name, step, Span(low, high))
    claim_trend(w, move, measured=measured)
    size = w.size(slope, move.output, move.size * step / (high - low), move.start, measured=measured)
    return f"{move.trend} by {size} {w.per(variable, step)}"


def _error(w: Writer, move: Move, cause: str = "") -> None:
    if move.stderr and not move.margin:
        size = w.size(change_of(move), move.output, move.size, move.start)
        error = w.size(Stderr(change_of(move)), move.output, move.stderr, move.start)
        text = f"the fitted change in {w.label(move.output)}{cause} is {size}, with a standard error of {error}"
        w.say("evidence" if move.trend == "unclear" else "detail", text)


def _inverse_quality(output: str) -> str | None:
    """A quality that improves as the output falls, which readers are apt to get backwards."""
    term = property_named(output)
    return term.falls_with[0] if term and term.falls_with else None


def _consequence(output: str, trend: str, cause: str = "") -> str:
    """With its cause, it cannot be taken as the reply to a question about cutting that input."""
    quality, outcome = _inverse_quality(output), {"rises": "worsens", "falls": "improves"}.get(trend)
    if not quality or not outcome:
        return ""
    return f", so raising {cause} {outcome} {quality}" if cause else f", so {quality} {outcome}"


def _only(point: Point, names: list[str]) -> Point:
    return {name: point[name] for name in names}
