"""Claims that put a number on what an input does: slopes, changes and their standard errors."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from isoline.crosscheck import claims
from isoline.crosscheck.claims import At, Change, Measure, Ratio, Region, Size, Slope, Span, Value, Within
from isoline.crosscheck.reading.assertions import Assertion, Reading, asserted, stated
from isoline.crosscheck.reading.context import Move, Subject
from isoline.crosscheck.reading.frame import Frame
from isoline.crosscheck.reading.rules.amounts import is_level, number_of, paired, subjects_of
from isoline.crosscheck.reading.rules.directions import compared
from isoline.crosscheck.reading.rules.ends import Ends, two_places, whole_range
from isoline.crosscheck.reading.rules.signs import is_local, sign_of, stretch
from isoline.crosscheck.reading.terms import Term
from isoline.crosscheck.reading.vocabulary import FACTORS, RISING
from isoline.data.variables import Point
from isoline.language.binding import own_value, plausible
from isoline.language.phrases import key_of


def _subject(frame: Frame, value: Value) -> Subject:
    return next((subject for each, subject in frame.take_values() if each == value), Subject(()))


def _sized(frame: Frame, measure: Measure, value: Value, amount: Term, way: int = 1) -> Reading | None:
    """An amount of change, signed by the clause's words or by its own sign, or else compared in size alone."""
    sign = sign_of(frame, value, _subject(frame, value))
    if frame.find(*RISING) and not sign:
        return None
    if amount.has("signed"):
        return (measure, stated(amount, way)) if sign * amount.token.value >= 0 else None
    if amount.role in ("above", "below"):
        is_percent = isinstance(measure, Change) and measure.percent
        if (size := amount.token.value if is_percent else number_of(frame, amount, value, difference=True)) is None:
            return None
        low, high = (size, math.inf) if amount.role == "above" else (0.0, size)
        return measure if sign else Size(measure), Within(low, high) if sign * way >= 0 else Within(-high, -low)
    if sign or (frame.find("slope") and not frame.find("changes")):
        return measure, stated(amount, (sign or 1) * way)
    return Size(measure), stated(amount)


def slope(frame: Frame) -> list[Assertion]:
    moves = [move for move in frame.moves if move.step or frame.find("slope")]
    amounts = [amount for amount in frame.amounts if amount.role != "plusminus"]
    if not amounts or not moves or len(frame.moves) not in (1, len(amounts)) or frame.find("not"):
        return []
    frame.take("strong", "slight", "affects", "linear", "steadily")
    if len(frame.take_moves()) == 1:
        return _slope_of(frame, moves[0], amounts)
    step = next((move.step for move in moves if move.step), None)
    groups = [_slope_of(frame, replace(m, step=m.step or step), [a]) for m, a in zip(frame.moves, amounts, strict=True)]
    return [assertion for group in groups for assertion in group] if all(groups) else []


def _slope_of(frame: Frame, move: Move, amounts: list[Term]) -> list[Assertion]:
    found = []
    for amount, values, place in paired(frame, amounts, frame.take_places() or [{}]):
        readings = []
        for value in values:
            for measure in _slopes(frame, value, move, place):
                if (reading := _sized(frame, measure, value, amount, move.way)) is None:
                    return []
                readings.append(reading)
        found.append(asserted(frame, readings, [amount], place=place, varied=[move.name]))
        error = frame.terms.nearest(amount, lambda term: term.is_amount and term.role == "plusminus", 3)
        if error:
            frame.read.add(error)
            readings = [(claims.Stderr(Slope(value, move.name, move.step or 1)), stated(error)) for value in values]
            found.append(asserted(frame, readings, [error], place=place, varied=[move.name]))
    return found


def _slopes(frame: Frame, value: Value, move: Move, place: claims.Region) -> list[Slope]:
    """At a point, the tangent or one whole step. Elsewhere, the average or the slope at the typical case."""
    step, here = move.step or 1.0, {**frame.conditions, **place}.get(move.name)
    tangent = Slope(value, move.name, step)
    if isinstance(here, float) and (is_local(frame, move) or move.name in place):
        stride = Span(*sorted((here, here + move.way * step)))
        is_short = (
            step <= move.variable.span / 4 and move.variable.low <= stride.low and stride.high <= move.variable.high
        )
        return [tangent, *[replace(tangent, across=stride)] * is_short]
    average = replace(tangent, across=stretch(frame, move))
    return [average, tangent] if here is None and move.end is None else [average]


def change(frame: Frame) -> list[Assertion]:
    """A change between two places, with an amount: "by 46 MPa", "by 12%", "from 572 to 671 MPa"."""
    if frame.find("not") or frame.statistic == "reach" or not _speaks_of_change(frame):
        return []
    named = two_places(frame)
    if (ends := named or whole_range(frame)) is None:
        return []
    frame.take("strong", "slight", "steadily", "affects", "than")
    levels, sizes = [], []
    for amount, values, place, end in _placed_amounts(frame, ends):
        if not is_level(frame, amount, values):
            readings = [
                _sized(frame, m, value, amount) for value in values for m in _changes(frame, value, amount, ends)
            ]
            if None in readings:
                return []
            sizes.append(asserted(frame, list(filter(None, readings)), [amount], place=place, varied=ends[0].keys()))
        elif amount.role in ("above", "below"):
            return []
        else:
            levels.append(
                asserted(frame, [(value, stated(amount)) for value in values], [amount], place={**end, **place})
            )
    found = levels + (sizes or (compared(frame, ends) if levels and frame.find(*RISING) else []))
    # An amount with no move of its own may belong to a move that was never read.
    is_guess = named is None and not frame.own_moves and frame.is_first
    return [replace(one, is_guess=True) for one in found] if is_guess else found


def _speaks_of_change(frame: Frame) -> bool:
    def is_a_change(amount: Term) -> bool:
        if amount.role in ("from", "by") or (amount.has("signed") and frame.moves and amount.token.value > 0):
            return True
        groups = subjects_of(frame, amount) if frame.own_moves and frame.statistic == "mean" else []
        outputs = [frame.model.output(values[0].output) for values in groups if not is_level(frame, amount, values)]
        return any(not plausible(amount.token, output, 1.0) for output in outputs)

    has_word = bool(frame.find(*RISING, "gap", "changes", "beats", "trails", "effect"))
    return any(has_word or is_a_change(amount) for amount in frame.amounts)


def _placed_amounts(frame: Frame, ends: Ends) -> Iterator[tuple[Term, list[Value], Region, Point]]:
    """Each amount with its outputs, the place where the change is made, and the end that it would be a value at."""
    places: Sequence[Region] = frame.take_places() if frame.own_moves and frame.own_places else [{}]
    for roles, end in ((("from",), ends[0]), (("to",), ends[1]), (("", "at", "by", "above", "below"), ends[1])):
        amounts = [amount for amount in frame.amounts if amount.role in roles]
        is_one_each = len(amounts) == len(frame.places) == 2 and len(frame.subjects) == 1 and not frame.own_moves
        for amount, values, place in paired(frame, amounts, frame.places if is_one_each and "" in roles else places):
            yield amount, values, place, ends[0] if frame.follows_than(amount) and "" in roles else end


def _changes(frame: Frame, value: Value, amount: Term, ends: tuple[Point, Point]) -> list[Measure]:
    """Of an output that is itself in %, "by 2%" may be points or a share."""
    measures: list[Measure] = []
    is_share = bool(value.output) and amount.unit == "%" and "point" not in amount.word
    if not is_share or own_value(amount.token, frame.model.output(value.output)) is not None:
        measures.append(Change(value, *ends))
    if is_share:
        measures.append(Change(value, *ends, percent=True))
    if len(frame.moves) == 1 and frame.moves[0].end is None and not frame.find(*RISING) and not amount.has("signed"):
        measures.append(claims.Swing(value, {frame.moves[0].name: stretch(frame, frame.moves[0])}))
    return measures


def standard_error(frame: Frame) -> list[Assertion]:
    if not frame.take("stderr") or len(frame.moves) != 1 or len(frame.amounts) != 1:
        return []
    move, found = frame.take_moves()[0], []
    ends = None if move.step else two_places(frame) or whole_range(frame)
    for amount, values, _ in paired(frame, frame.amounts, [{}]):
        effects = [Change(value, *ends) if ends else Slope(value, move.name, move.step or 1.0) for value in values]
        found.append(
            asserted(frame, [(claims.Stderr(e), stated(amount)) for e in effects], [amount], varied=[move.name])
        )
    return found


def multiple(frame: Frame) -> list[Assertion]:
    words = frame.take("factor")
    if len(words) != 1 or frame.amounts or frame.find("not") or not (ends := two_places(frame) or whole_range(frame)):
        return []
    factor = FACTORS[key_of(words[0].word)]
    frame.take("high", "up" if factor > 1 else "down")
    ratios = [Ratio(At(value, ends[1]), At(value, ends[0])) for value, _ in frame.take_values()]
    return [asserted(frame, [(ratio, roughly(factor))], words, varied=ends[0].keys()) for ratio in ratios]


def roughly(factor: float) -> Within:
    """What "twice" or "three times" allows."""
    return Within(0.8 * factor, 1.2 * factor, doubt=0.12 * factor)
