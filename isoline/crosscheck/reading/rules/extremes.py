"""Claims about the highest and lowest values of an output, and where they lie."""

from dataclasses import replace
from typing import Literal

from isoline.crosscheck import claims
from isoline.crosscheck.claims import WHOLE, Curve, Equals, Extreme, Location, Span, Swing, Trend, Value, Within
from isoline.crosscheck.reading.assertions import Assertion, Reading, asserted, stated
from isoline.crosscheck.reading.frame import Frame
from isoline.crosscheck.reading.rules.amounts import bound, number_of, paired
from isoline.crosscheck.reading.rules.signs import stretch, word_sign
from isoline.crosscheck.reading.terms import Setting, Term
from isoline.crosscheck.reading.vocabulary import RISING, SUPERLATIVES
from isoline.explainers.query import Goal

# Where in an input's range an extreme must lie, to be at "low", "middle" or "high" values of it.
_PLACES = {"low": (-1.0, 0.3), "mid": (0.12, 0.88), "high": (0.7, 2.0)}
_PLACE_DOUBT = 0.1


def located(extreme: Extreme, setting: Setting) -> Reading:
    variable, location = setting.variable, Location(extreme, setting.name)
    if setting.vague:
        low, high = (variable.low + share * variable.span for share in _PLACES[setting.vague])
        return location, Within(low, high, _PLACE_DOUBT * variable.span)
    if isinstance(setting.value, str):
        return location, Within(index := variable.encode(setting.value), index)
    if setting.term.kind == "number":
        return location, stated(setting.term)
    return location, claims.Equals(setting.value, resolution=0.0, hedged=True)


def _regions(frame: Frame, sought: list[str]) -> list[dict[str, Span]]:
    """The inputs that vary: those named or located, and perhaps all that the text leaves open."""
    named = {move.name: stretch(frame, move) for move in (frame.take_moves() if frame.own_moves else ())}
    if not named and not sought and not frame.own_subjects and not frame.find("everywhere"):
        named = {move.name: stretch(frame, move) for move in frame.moves}
    bounded = {name: span for name, span in frame.conditions.items() if isinstance(span, Span)}
    narrow = bounded | dict.fromkeys(sought, WHOLE) | named
    fixed = frame.stated - set(sought)
    wide = {v.name: WHOLE for v in frame.model.open_inputs(fixed)} | narrow
    if not narrow or narrow == wide or frame.find("everywhere"):
        earlier = {move.name: WHOLE for move in frame.moves if not narrow and not frame.find("everywhere")}
        return [region for region in (wide, earlier) if region]
    return [narrow] if named else [narrow, wide]


def _sought(frame: Frame, word: Term) -> list[Setting]:
    """The values that say where the extreme lies. Those before the claim, or after "when", are conditions."""
    settings = frame.of_role("at") if frame.of_role("from") else frame.of_role("at", "to")
    opening = next((term.index for term in frame.terms[: word.index] if term.word == ","), -1)
    main = [setting for setting in settings if setting.term.index > opening]
    later = [setting for setting in main if setting.term.index > word.index]
    if not later:
        # "At 1.2 Mn, toughness is best" gives a place, and "at 1% Cr, it has a trough" a condition.
        is_located = not (frame.amounts or frame.own_moves or frame.terms.before(word, "clear").word == "a")
        # In "at 1.5% Ni there is an optimum in Mn", it is Mn that varies.
        is_along_another = bool(frame.own_moves) and frame.terms.after(frame.terms.after(word)).kind == "input"
        return [] if is_along_another else main or (settings if is_located else [])
    markers = [t.index for t in frame.terms.walk(later[0].term, 1) if t.kind == "word" and t.has("when", "held")]
    named = [setting for setting in later if any(move.name == setting.name for move in frame.own_moves)]
    return named or [setting for setting in later if not markers or setting.term.index < markers[0]]


def extremum(frame: Frame) -> list[Assertion]:
    tags = SUPERLATIVES if frame.find(*SUPERLATIVES) else ("most", "least", "best", "worst")
    words = frame.take(*tags)
    is_of_another = frame.find("effect", "affects", "slope", "spec", "chance")
    if not words or frame.own_places or len(frame.amounts) > 2 or is_of_another:
        return []
    if tags != SUPERLATIVES and frame.statistic == "mean" and not frame.terms.after(words[0]).has("quality"):
        return []
    if frame.take_negation():
        return _no_turn(frame, words)
    sought, found = _sought(frame, words[0]), []
    frame.read.update(setting.term for setting in sought)
    regions = _regions(frame, [setting.name for setting in sought])
    for value, subject in frame.take_values():
        own = [word for word in words if word.kind != "output" or any(v.name == value.output for v in word.variables)]
        goals = {word_sign(frame, word, value, subject, tags) for word in own}
        if goals not in ({1}, {-1}) or not regions:
            return []
        extremes = [Extreme(value, "max" if goals == {1} else "min", region) for region in regions]
        found += [asserted(frame, [located(e, s) for e in extremes], [s.term], varied=regions[0]) for s in sought]
        found += _heights(frame, extremes) if sought or frame.amounts else _unlocated(frame, extremes[0], words)
    return found


def _heights(frame: Frame, extremes: list[Extreme]) -> list[Assertion]:
    found = []
    for amount, values, _ in paired(frame, [amount for amount in frame.amounts if amount.role in ("", "at", "to")]):
        if values[0] == extremes[0].of:
            readings = [(replace(extreme, of=value), stated(amount)) for extreme in extremes for value in values]
            found.append(asserted(frame, readings, [amount], varied=extremes[0].over))
    return found


def _turn(frame: Frame, value: Value, words: list[Term], *, is_peak: bool, negated: bool = False) -> Assertion:
    curve = Curve(value, frame.moves[0].name, stretch(frame, frame.moves[0]))
    return asserted(
        frame, [(curve, Trend("peak" if is_peak else "valley"))], words, varied=[curve.input], negated=negated
    )


def _unlocated(frame: Frame, extreme: Extreme, words: list[Term]) -> list[Assertion]:
    """As in "this is the best point" and "there is a peak"."""
    if frame.find("here") or frame.of_role("held"):
        here = {name: value for name in extreme.over if isinstance(value := frame.base.get(name), float)}
        readings = [
            (Location(extreme, name), Equals(value, resolution=0.0, hedged=True)) for name, value in here.items()
        ]
        return [asserted(frame, [reading], words, varied=extreme.over) for reading in readings]
    # "Mn is your best friend" has a superlative, and no turn.
    has_turn = len(frame.moves) == 1 and words[0].word not in ("best", "worst")
    return [_turn(frame, extreme.of, words, is_peak=extreme.goal == "max")] if has_turn else []


def _no_turn(frame: Frame, words: list[Term]) -> list[Assertion]:
    """As in "with no mid-range peak"."""
    places = {setting.name for setting in frame.of_role("at") if setting.vague != "mid"}
    if frame.amounts or len(frame.take_moves()) != 1 or frame.moves[0].name in places:
        return []
    goals = [(value, word_sign(frame, words[0], value, s, SUPERLATIVES)) for value, s in frame.take_values()]
    found = [_turn(frame, value, words, is_peak=goal > 0, negated=True) for value, goal in goals]
    return found if all(goal for _, goal in goals) else []


def output_range(frame: Frame) -> list[Assertion]:
    """As in "runs from 387 to 625 MPa" and "361 MPa separates the highest from the lowest"."""
    has_direction = any(not word.has("range") for word in frame.take(*RISING))
    if has_direction or frame.find("not") or frame.statistic == "reach" or frame.own_places or not _is_range(frame):
        return []
    regions, found = _regions(frame, []), []
    frame.take("low", "high", "slight", "strong", *SUPERLATIVES)
    # "Depending on Mn" names what varies, and does not say which end lies where.
    frame.read.update(word for word in frame.terms if word.word.startswith(("depending", "dependent")))
    goals: tuple[Goal, Goal] = ("min", "max")
    for amount, goal in zip(sorted(frame.amounts, key=lambda amount: amount.token.value), goals, strict=False):
        for _, values, _ in paired(frame, [amount]):
            readings = [reading for value in values for reading in _end_readings(frame, value, amount, goal, regions)]
            if readings:
                found.append(asserted(frame, readings, [amount], varied=regions[0] if regions else ()))
    return found


def _is_range(frame: Frame) -> bool:
    ends, roles = frame.find(*SUPERLATIVES), [amount.role for amount in frame.amounts]
    if len(ends) > 1 or any("and" in word.word for word in ends):
        return len(roles) in (1, 2)
    if ends:
        return False
    if roles in (["by"], [""]):
        is_change = (
            frame.find("gap", "changes")
            if roles == ["by"]
            else not frame.find("effect", "changes") and frame.find("gap", "spans")
        )
        return bool(frame.find("range") and is_change)
    if roles != ["from", "to"]:
        return False
    if frame.find("range", "within") or frame.amounts[0].in_range:
        return True
    return all(move.end is None for move in frame.own_moves) and bool(
        frame.own_moves or frame.find("everywhere", "whole")
    )


def _end_readings(
    frame: Frame, value: Value, amount: Term, goal: Goal, regions: list[dict[str, Span]]
) -> list[Reading]:
    """The model's extreme. Or else the records' own range, the interval of a new test, or mere containment."""
    if len(frame.amounts) == 1:
        return [(Swing(value, region), stated(amount)) for region in regions]
    readings: list[Reading] = [(Extreme(value, goal, region), stated(amount)) for region in regions]
    if value.statistic != "mean":
        return readings
    end: Literal["low", "high"] = "low" if goal == "min" else "high"
    is_point = not regions or all(isinstance(frame.conditions.get(v.name), float | str) for v in frame.model.inputs)
    is_here = is_point and not frame.own_moves and not frame.find("everywhere", "whole")
    if frame.model.card.from_table and not (frame.own or frame.own_moves):
        readings.append((claims.Fact(value.output, end), stated(amount)))
    if is_here:
        readings.append((Value(value.output, end), stated(amount)))
    edge = number_of(frame, amount, value)
    if edge is not None and (frame.find("within") or (is_here and amount.in_range)):
        measure = value if is_here or not regions else Extreme(value, goal, regions[0])
        readings.append((measure, bound("above" if goal == "min" else "below", edge)))
    return readings
