"""Claims that something is high or low, with no number: an output, its scatter, or the data density."""

from dataclasses import replace

from isoline.crosscheck import claims
from isoline.crosscheck.claims import Ratio, Value, Within
from isoline.crosscheck.reading.assertions import Assertion, Reading, asserted
from isoline.crosscheck.reading.context import Subject
from isoline.crosscheck.reading.frame import Frame
from isoline.crosscheck.reading.rules.amounts import bound, where
from isoline.crosscheck.reading.rules.signs import good_way
from isoline.crosscheck.reading.terms import Terms

LEVELS = ("high", "low", "says_high", "says_low", "many", "few")
# What "few records" and "plenty" mean, as percentiles of data density and as records nearby.
_FEW, _PERHAPS_FEW, _PLENTY = Within(high=15, doubt=15), Within(high=-1, doubt=31), Within(low=30, doubt=15)
_FEW_NEARBY, _MANY_NEARBY = Within(high=4, doubt=3), Within(low=15, doubt=9)
# Scatter, as a multiple of the usual.
_NOISY, _STEADY = Within(low=1.1, doubt=0.25), Within(high=0.9, doubt=0.25)
# An output is high in the upper half of its range, and undecided for this share below that.
_DOUBT = 0.25


def level(frame: Frame) -> list[Assertion]:
    is_of_data = frame.statistic == "density"
    words = Terms(frame.take(*LEVELS, *["hardly"] * is_of_data))
    # "Confidence" alone is high, but not in "low confidence".
    telling = [word for word in words if not (word.has("says_high") and words.say("low", "hardly"))]
    sides = {-1 if word.has("low", "says_low", "few", "hardly") else 1 for word in telling}
    if not sides and is_of_data and frame.find("not") and frame.find("data"):
        sides = {1}
    has_subject = frame.own_subjects or frame.statistic != "mean" or frame.find("pronoun")
    if len(sides) != 1 or not has_subject or not (frame.conditions or frame.places):
        return []
    side = sides.pop() * (-1 if frame.take_negation() else 1)
    frame.take("strong", "slight", *["meets", "same"] * is_of_data)
    found = []
    for value, subject in frame.take_values():
        readings = (
            _density_readings(frame, side) if is_of_data else _output_readings(frame, value, subject, side, words)
        )
        if not readings:
            return []
        found += [asserted(frame, readings, words, place=place) for place in where(frame)]
    return found


def among_records(frame: Frame) -> list[Assertion]:
    words = frame.take("among")
    if not words or not frame.conditions or frame.find(*LEVELS):
        return []
    reading = (frame.take_values()[0][0], claims.Sparse())
    return [asserted(frame, [reading], words, place=place, negated=not frame.take_negation()) for place in where(frame)]


def _density_readings(frame: Frame, side: int) -> list[Reading]:
    """Every corner of a table has a low percentile, so for a place named by some inputs only, records are counted."""
    rank, count = Value(statistic="density"), Value(statistic="nearby")
    is_partial = frame.model.card.from_table and len(frame.conditions) < len(frame.model.inputs)
    if side > 0:
        return [(rank, _PLENTY), *[(count, _MANY_NEARBY)] * is_partial]
    return [(count, _FEW_NEARBY), (rank, _PERHAPS_FEW)] if is_partial else [(rank, _FEW), (rank, claims.Sparse())]


def _output_readings(frame: Frame, value: Value, subject: Subject, side: int, words: Terms) -> list[Reading]:
    variable = frame.model.output(value.output)
    if value.statistic != "mean":
        usual = Ratio(Value(value.output, "std"), claims.Fact(value.output, "scatter"))
        side *= -1 if words.say("merit") else frame.steadiness
        return [(usual, _NOISY if side > 0 else _STEADY)]
    side *= good_way(variable) if words.say("merit") else subject.sign
    half = bound("above" if side > 0 else "below", (variable.low + variable.high) / 2)
    return [(value, replace(half, doubt=_DOUBT * variable.span))] if side else []
