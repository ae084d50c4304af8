"""Claims that give an output's value, standard deviation or interval at a place, or the data density there."""

from dataclasses import replace

from isoline.crosscheck.claims import Region, Statistic, Value
from isoline.crosscheck.reading.assertions import Assertion, Reading, asserted, stated
from isoline.crosscheck.reading.frame import Frame
from isoline.crosscheck.reading.rules.amounts import bound, number_of, paired, where
from isoline.crosscheck.reading.rules.levels import LEVELS, level
from isoline.crosscheck.reading.terms import Term
from isoline.crosscheck.reading.vocabulary import RISING
from isoline.language.binding import plausible


def value(frame: Frame) -> list[Assertion]:

    has_end = any(amount.role == "to" for amount in frame.amounts)
    roles = ("", "at", "to", *["from"] * (not has_end))
    if frame.statistic in ("std", "reach") and len(frame.amounts) == 1:
        roles += ("plusminus", *["by"] * (not frame.find(*RISING, "changes")))
    is_negated, is_possible = frame.take_negation(), bool(frame.find("possible")) and not frame.context.at
    if is_negated and (frame.own_moves or frame.find("gap", "changes", "effect")):
        # Nearly any number is "not" the value, so a denial must plainly be of a value.
        return []
    found = []
    for amount, values, place in paired(
        frame, [a for a in frame.amounts if a.role in roles and not a.in_range], where(frame)
    ):
        if frame.statistic == "density":
            frame.take("percentile")
            values = [Value(statistic="nearby" if frame.terms.after(amount).has("data") else "density")]
        if _is_the_old_value(frame, amount):
            place = {name: frame.base[name] for name in (*frame.own, *place) if name in frame.base}
        readings = [(each, stated(amount)) for each in values]
        one = asserted(frame, readings, [amount], place=place, negated=is_negated, is_limit=is_possible)
        found += [replace(one, is_guess=True) if _is_in_an_unknown_unit(frame, amount, values[0]) else one]
        found += _plus_or_minus(frame, amount, values, place)
    frame.take("strong", "slight", "need")
    frame.read.update(word for word in frame.find("than") if word.word != "than")
    return found + level(frame) if found and frame.find(*LEVELS) else found


def _is_the_old_value(frame: Frame, amount: Term) -> bool:
    """The second amount of "50 MPa instead of 48 MPa"."""
    is_rival = frame.terms.before(amount, "about", "filler").has("than")
    return is_rival and amount is not frame.amounts[0] and not frame.places


def _is_in_an_unknown_unit(frame: Frame, amount: Term, value: Value) -> bool:
    return (
        not amount.unit
        and value.statistic == "mean"
        and not plausible(amount.token, frame.model.output(value.output), 1.0)
    )


def _plus_or_minus(frame: Frame, amount: Term, values: list[Value], place: Region) -> list[Assertion]:
    """As in "490 ± 46 MPa", which may give the standard deviation or the interval."""
    spread = frame.terms.after(amount, "plusminus", "comma")
    if spread.role != "plusminus" or not spread.is_amount or frame.statistic == "density":
        return []
    frame.read.add(spread)
    spreads = [measure for each in values for measure in (Value(each.output, "std"), Value(each.output, "reach"))]
    return [asserted(frame, [(measure, stated(spread)) for measure in spreads], [spread], place=place)]


def interval(frame: Frame) -> list[Assertion]:
    if frame.statistic != "reach" or [a.role for a in frame.amounts if a.role in ("from", "to")] != ["from", "to"]:
        return []
    statistics: dict[str, Statistic] = {"from": "low", "to": "high", "at": "mean", "": "mean"}
    found = []
    for role, statistic in statistics.items():
        for amount, values, place in paired(frame, [a for a in frame.amounts if a.role == role], where(frame)):
            readings: list[Reading] = [(Value(each.output, statistic), stated(amount)) for each in values]
            end = number_of(frame, amount, values[0]) if statistic != "mean" else None
            inside = [] if end is None else [(readings[0][0], bound("above" if role == "from" else "below", end))]
            one = asserted(frame, [*readings, *inside] if frame.find("contained") else readings, [amount], place=place)
            if inside and frame.find("occurs"):
                # An interval that "lies between" two figures may only be inside them.
                one = replace(one, excuses=(*one.excuses, *asserted(frame, inside, [amount], place=place).readings))
            found.append(one)
    return found
