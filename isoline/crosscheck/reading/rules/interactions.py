"""Claims that one input changes the effect of another, and claims about two outputs together."""

import itertools
from dataclasses import replace

from isoline.crosscheck import claims
from isoline.crosscheck.claims import At, Curve, Ratio, Size, Trend, Value, Within
from isoline.crosscheck.reading.assertions import Assertion, Reading, asserted, stated
from isoline.crosscheck.reading.context import Move
from isoline.crosscheck.reading.frame import Frame
from isoline.crosscheck.reading.rules.rankings import SAME
from isoline.crosscheck.reading.rules.signs import effect_of, good_way
from isoline.crosscheck.reading.terms import Term
from isoline.crosscheck.reading.vocabulary import DIRECTIONS, INTERPLAY
from isoline.crosscheck.reading.words.qualifiers import vague_value

# What each word says of an effect at the other input's high end, as a multiple of that at its low end.
_RATIOS = {
    "additive": SAME,
    "interacts": SAME,
    "amplifies": Within(low=1.15, doubt=0.08),
    "dampens": Within(high=1 / 1.15, doubt=0.08),
    "reverses": Within(high=0.0),
}
_COMPARING = ("above", "below", "more", "less", "beats")


def interplay(frame: Frame) -> list[Assertion]:
    effect = next(iter(frame.find("effect", "slope") or frame.find(*DIRECTIONS)), None)
    dependence = [word for word in frame.find("depends") if effect and frame.own_moves and word.index > effect.index]
    if effect and frame.of_role("any"):
        dependence += frame.find("same")
    words = frame.find(*INTERPLAY) or dependence
    if not words or frame.amounts or frame.own_places or len(moves := _driver_first(frame, effect)) != 2:
        return []
    frame.read.update(word for word in frame.find(*DIRECTIONS) if word is effect and word.word.endswith("ed"))
    frame.read.update((*words, *dependence, *frame.find("strong", "slight", "noun")))
    kind = next(
        (tag for tag in reversed(INTERPLAY) if frame.find(tag)),
        "additive" if words[0].has("flat", "same") else "interacts",
    )
    if kind == "interacts" and frame.find("sign"):
        kind = "reverses"
    is_denied = frame.take_negation() ^ bool(frame.take("hardly")) ^ (kind == "interacts")
    (driver, other), found = moves, []
    low, high = ({other.name: vague_value(other.variable, end, frame.model)} for end in ("low", "high")[:: other.way])
    for value, _ in frame.take_values():
        ratio = Ratio(At(Curve(value, driver.name), high), At(Curve(value, driver.name), low))
        found.append(
            asserted(frame, [(ratio, _RATIOS[kind])], words, varied=[driver.name, other.name], negated=is_denied)
        )
    return found


def _driver_first(frame: Frame, effect: Term | None) -> list[Move]:
    """The two inputs, the first being the one whose effect is spoken of."""
    frame.take_moves()
    earlier = [move for move in frame.context.pairs.get("input", ()) if isinstance(move, Move)]
    moves = list(frame.own_moves) or earlier or [Move(variable) for variable in frame.model.inputs]
    if len(frame.own_moves) == 1:
        moves += [Move(setting.variable) for setting in frame.settings if setting.role == "any" or setting.vague]
    near = effect and frame.terms.nearest(effect, lambda term: term.kind == "input")
    moves.sort(key=lambda move: not near or move.variable not in near.variables)
    return [move for move in moves if not move.variable.levels]


def opposed(frame: Frame) -> list[Assertion]:
    """Two inputs on one output, or two outputs along one input."""
    words, found = frame.take("opposed", "trade"), []
    if (
        words
        and len(frame.own_moves) == 2
        and len(values := frame.take_values()) == 1
        and not frame.amounts
        and words[0].has("opposed")
    ):
        first, second = (effect_of(frame, values[0][0], move)[0] for move in frame.take_moves())
        names = [move.name for move in frame.moves]
        return [asserted(frame, [(Ratio(first, second), Within(high=0.0))], words, varied=names)]
    if not words or len(frame.subjects) != 2 or len(frame.moves) != 1 or frame.amounts or frame.statistic != "mean":
        return []
    (one, other), move = frame.subjects, frame.take_moves()[0]
    for pair in itertools.product(one.variables, other.variables):
        first, second = (effect_of(frame, Value(variable.name), move)[0] for variable in pair)
        # A trade-off is between what is better, and opposite directions are between the things named.
        alike = good_way(pair[0]) * good_way(pair[1]) if words[0].has("trade") else one.sign * other.sign
        if not alike:
            return []
        relation = Within(high=0.0) if alike > 0 else Within(low=0.0)
        readings: list[Reading] = [(Ratio(first, second), relation), (first, Trend("some")), (second, Trend("some"))]
        found += [asserted(frame, [reading], words, varied=[move.name]) for reading in readings]
    return found


def two_outputs(frame: Frame) -> list[Assertion]:
    values = [value for value, _ in frame.take_values()]
    if not len(frame.subjects) == len(values) == 2 or frame.own_moves or frame.own_places or len(frame.amounts) > 1:
        return []
    if len({frame.model.output(value.output).unit for value in values}) > 1:
        return []
    return _ratio(frame, *values) if frame.take("ratio") else _gap(frame, *values)


def _ratio(frame: Frame, first: Value, second: Value) -> list[Assertion]:
    frame.take("high", "low")
    found = []
    for amount in frame.take_amounts():
        written, scale = stated(amount), 0.01 if amount.unit == "%" else 1.0
        ratio = replace(written, value=written.value * scale, resolution=written.resolution * scale, unit="")
        found.append(asserted(frame, [(Ratio(first, second), ratio)], [amount]))
    return found


def _gap(frame: Frame, first: Value, second: Value) -> list[Assertion]:
    words, mentions = frame.take(*_COMPARING), frame.terms.of_kind("output")
    stands_between = not mentions or all(mentions[0].index < word.index < mentions[-1].index for word in words)
    if len(words) > 1 or not stands_between or not (words or (frame.amounts and frame.find("gap"))):
        return []
    frame.take("than")
    gap = (
        claims.Gap(first, second) if not words or words[0].has("above", "more", "beats") else claims.Gap(second, first)
    )
    if not frame.amounts:
        return [asserted(frame, [(gap, Within(low=0.0))], words, negated=frame.take_negation(), is_limit=True)]
    amounts = [amount for amount in frame.amounts if amount.role in ("", "by", "at")]
    frame.read.update(amounts)
    return [asserted(frame, [(gap if words else Size(gap), stated(amount))], [amount]) for amount in amounts]
