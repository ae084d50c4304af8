"""Claims that an input has an effect, has none, or has a strong or a slight one."""

import itertools
from dataclasses import replace

from isoline.crosscheck import claims
from isoline.crosscheck.claims import Change, Curve, Measure, Ratio, Size, Slope, Trend, Value, Within
from isoline.crosscheck.reading.assertions import Assertion, Reading, asserted
from isoline.crosscheck.reading.context import Move
from isoline.crosscheck.reading.frame import Frame
from isoline.crosscheck.reading.rules.ends import Ends, two_places
from isoline.crosscheck.reading.rules.signs import effect_of, is_local
from isoline.crosscheck.reading.vocabulary import RISING
from isoline.estimators.model import FLAT_SHARE

# Swings, as shares of the output's range.
_NO_EFFECT, _HARDLY_ANY = Within(high=FLAT_SHARE, doubt=0.03), Within(high=0.06, doubt=0.06)
_SLIGHT, _STRONG = Within(high=0.25, doubt=0.25), Within(low=0.18, doubt=0.13)
# A change in scatter, as a share of the usual scatter.
_SAME_SCATTER = Within(high=0.2, doubt=0.2)


def influence(frame: Frame) -> list[Assertion]:
    is_negated, is_flat = frame.take_negation(), bool(frame.take("flat", "same"))
    is_hardly = bool(frame.take("hardly")) or (is_negated and any(word.word == "much" for word in frame.terms))
    if frame.amounts or not (_names_an_effect(frame, is_denied=is_negated, is_hardly=is_hardly) or is_flat):
        return []
    ends = None
    if not frame.own_moves and (frame.own_places or not frame.moves or frame.find("same")):
        ends = two_places(frame)
    if not (ends or is_flat or is_hardly) and (found := strength(frame, negated=is_negated)):
        frame.take_moves()
        return found
    is_none = (is_flat ^ is_negated) or is_hardly
    allowed = _HARDLY_ANY if is_hardly or frame.find("about", "same") else _NO_EFFECT
    words, found = [term for term in frame.terms if term in frame.read], []
    for value, _ in frame.take_values():
        for effect, size, varied in _effects(frame, value, ends):
            readings = _of_none(frame, value, effect, size, allowed) if is_none else _of_some(frame, effect)
            found.append(asserted(frame, readings, words, varied=varied))
    return found


def _names_an_effect(frame: Frame, *, is_denied: bool, is_hardly: bool) -> bool:
    """A noun alone, as in the heading "Effect of Mn", asserts nothing. "Hardly raises" is about size, not direction."""
    is_asserted = is_denied or is_hardly or frame.find("has", "clear", "strong", "slight")
    verbs = frame.take("affects", *RISING * (is_hardly or (is_denied and bool(frame.find("clear")))))
    return bool(verbs or (frame.find("effect", "changes", "slope") and is_asserted))


def _effects(frame: Frame, value: Value, ends: Ends | None) -> list[tuple[Measure, Measure, list[str]]]:
    """Each effect spoken of, with its size and the inputs that it varies."""
    if ends:
        return [(Change(value, *ends), Size(Change(value, *ends)), list(ends[0]))]
    anywhere = [Move(setting.variable) for setting in frame.of_role("any")]
    moves = frame.take_moves() if frame.own_moves or not anywhere else anywhere
    return [(effect_of(frame, value, move)[0], swing_of(frame, value, move), [move.name]) for move in moves]


def _of_none(frame: Frame, value: Value, effect: Measure, size: Measure, allowed: Within) -> list[Reading]:
    readings: list[Reading] = [(effect, Trend("none"))]
    if value.statistic == "mean":
        readings.append((size, _in_units(frame, value, allowed)))
    elif value.statistic == "std":
        readings.append((Ratio(size, claims.Fact(value.output, "scatter")), _SAME_SCATTER))
    return readings


def _of_some(frame: Frame, effect: Measure) -> list[Reading]:
    """An input that is flat at this point still "affects" the output, unless the text says "here"."""
    whole = [Curve(effect.of, effect.input)] if isinstance(effect, Slope) and not frame.find("here") else []
    return [(measure, Trend("some")) for measure in (effect, *whole)]


def _in_units(frame: Frame, value: Value, shares: Within) -> Within:
    span = frame.model.output(value.output).span or 1.0
    return Within(shares.low * span, shares.high * span, shares.doubt * span)


def swing_of(frame: Frame, value: Value, move: Move) -> Measure:
    """The size of an effect. A local slope counts as if it were kept up across the input's range."""
    measure, _ = effect_of(frame, value, move)
    if isinstance(measure, Curve):
        return claims.Swing(value, {move.name: measure.across})
    return Size(replace(measure, step=move.variable.span) if isinstance(measure, Slope) else measure)


def strength(frame: Frame, *, negated: bool = False) -> list[Assertion]:
    """Words such as "strongly" and "slightly". A short step is slight whatever the slope, and is not held to them."""
    words = frame.take("strong", "slight")
    if not words or frame.statistic != "mean":
        return []
    is_strong, found = words[0].has("strong"), []
    for (value, _), move in itertools.product(frame.take_values(), frame.moves):
        is_step = move.end is not None or (not is_strong and is_local(frame, move) and frame.find(*RISING))
        if not is_step:
            reading = (swing_of(frame, value, move), _in_units(frame, value, _STRONG if is_strong else _SLIGHT))
            found.append(asserted(frame, [reading], words, varied=[move.name], negated=negated))
    return found
