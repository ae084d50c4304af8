"""Claims that an output rises or falls with an input, or is higher at one place than another."""

import itertools
from dataclasses import replace

from isoline.crosscheck.claims import Change, Claim, Curve, Slope, Span, Trend, Value
from isoline.crosscheck.reading.assertions import Assertion, Reading, asserted
from isoline.crosscheck.reading.context import Move
from isoline.crosscheck.reading.frame import Frame
from isoline.crosscheck.reading.rules.ends import Ends, two_places
from isoline.crosscheck.reading.rules.influences import strength
from isoline.crosscheck.reading.rules.signs import effect_of, good_way, sign_of, trend
from isoline.crosscheck.reading.vocabulary import RISING
from isoline.crosscheck.reading.words.qualifiers import opposite_end
from isoline.data.variables import Point


def direction(frame: Frame) -> list[Assertion]:
    if not frame.find(*RISING, "beats", "trails") or frame.amounts:
        return []
    if _is_between_places(frame) and (ends := two_places(frame)):
        return compared(frame, ends)
    # "Falls up to 1.1 Mn and falls beyond that" says more than its one bound covers.
    goes_on = frame.find("then") and len(frame.find(*RISING)) > 1 and frame.of_role("above", "below")
    if not frame.moves or goes_on or any(move.variable.levels and move.end is None for move in frame.moves):
        return []
    frame.take("affects", "need")
    frame.read.update(
        than for than in frame.find("than") if frame.terms.after(than, "filler", "place").has("here", "then")
    )
    is_negated, words, found = frame.take_negation(), frame.find(*RISING), []
    for value, subject in frame.take_values():
        if not (sign := sign_of(frame, value, subject)):
            return []
        for move, place in itertools.product(frame.take_moves(), frame.take_places() if frame.own_places else [{}]):
            reading = _along(frame, value, move, place, sign)
            found.append(asserted(frame, [reading], words, place=place, varied=[move.name], negated=is_negated))
    return found if is_negated else found + strength(frame) + _only_there(frame, found)


def _is_between_places(frame: Frame) -> bool:
    if len(frame.moves) > 1 and all(move.end is not None for move in frame.moves):
        return True
    is_comparative = all(word.is_comparative for word in frame.find(*RISING))
    is_compared = frame.own_places or frame.find("than") or (is_comparative and (frame.places or frame.of_role("at")))
    return not frame.own_moves and bool(is_compared or not frame.moves)


def _along(frame: Frame, value: Value, move: Move, place: Point, sign: int) -> Reading:
    measure, way = effect_of(frame, value, move)
    measure = Slope(value, move.name) if move.name in place else measure
    if frame.take("steadily") and isinstance(measure, Curve):
        return measure, Trend("always up" if sign * way > 0 else "always down")
    return measure, trend(sign * way)


def _only_there(frame: Frame, found: list[Assertion]) -> list[Assertion]:
    """As in "only above 1.2 Mn", which also denies the trend below it."""
    bounds = [s for s in frame.settings if s.role in ("above", "below") or s.vague in ("low", "high")]
    if len(bounds) != 1 or not frame.take("only"):
        return []
    (edge,) = bounds
    beyond = Span(high=float(edge.value)) if edge.role == "above" else Span(low=float(edge.value))

    def elsewhere(claim: Claim) -> Claim:
        if isinstance(claim.measure, Curve) and claim.measure.input == edge.name and not edge.vague:
            return replace(claim, measure=replace(claim.measure, across=beyond), negated=True)
        rest = opposite_end(edge, frame.model) if edge.vague else beyond
        return replace(claim, at={**claim.at, edge.name: rest}, negated=True)

    return [replace(one, readings=tuple(map(elsewhere, one.readings))) for one in found]


def compared(frame: Frame, ends: Ends) -> list[Assertion]:
    is_negated, words, found = frame.take_negation(), frame.find(*RISING, "beats", "trails"), []
    frame.take("strong", "slight", "need")
    for value, subject in frame.take_values():
        sign = sign_of(frame, value, subject)
        if not frame.find(*RISING) and value.output:
            sign = good_way(frame.model.output(value.output)) * (bool(frame.take("beats")) - bool(frame.take("trails")))
        if not sign:
            return []
        varied = ends[0].keys() if value.output else ()
        found.append(asserted(frame, [(Change(value, *ends), trend(sign))], words, varied=varied, negated=is_negated))
    return found
