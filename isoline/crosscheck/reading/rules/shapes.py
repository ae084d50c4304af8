"""Claims about the course of a curve: a peak, a valley, a straight line, a levelling off."""

from collections.abc import Iterator
from dataclasses import replace

from isoline.crosscheck.claims import WHOLE, Curve, Extreme, Ratio, Size, Slope, Span, Trend, Value, Within
from isoline.crosscheck.reading.assertions import Assertion, Reading, asserted, stated
from isoline.crosscheck.reading.context import Move, Subject
from isoline.crosscheck.reading.frame import Frame
from isoline.crosscheck.reading.rules.amounts import paired
from isoline.crosscheck.reading.rules.extremes import located
from isoline.crosscheck.reading.rules.signs import signs, stretch, trend, word_sign
from isoline.crosscheck.reading.terms import Setting, Term
from isoline.crosscheck.reading.vocabulary import RISING, SHAPES, SUPERLATIVES
from isoline.explainers.query import Goal

# Past the place where a curve "levels off", its slope is under this share of what it was.
_LEVELLED = Within(high=0.45, doubt=0.15)
_GOALS: dict[str, Goal] = {"peak": "max", "valley": "min"}
_TRENDS = {
    "peak": [Trend("peak")],
    "valley": [Trend("valley")],
    "turn": [Trend("peak"), Trend("valley")],
    "plateau": [Trend("levels off")],
    "steepens": [Trend("steepens")],
    "linear": [Trend("linear")],
    "bent": [Trend("linear")],
    "steadily": [Trend("monotonic")],
}


def course(frame: Frame) -> list[Assertion]:
    has_turn = frame.find(*RISING) and frame.find("then", "first", *SUPERLATIVES)
    is_monotonic = frame.find("steadily") and not frame.find(*RISING)
    is_an_optimum = frame.find("turn") and frame.find("best") and (frame.amounts or frame.of_role("at"))
    if not (frame.find(*SHAPES) or has_turn or is_monotonic) or is_an_optimum or frame.own_places:
        return []
    if (move := _along(frame)) is None or move.variable.levels:
        return []
    is_negated, found = frame.take_negation(), []
    words = frame.take(*SHAPES, *SUPERLATIVES, "steadily", "strong", "slight", "first_only") + frame.find(*RISING)
    for value, subject in frame.take_values():
        ways = [sign * move.way for sign in signs(frame, value, subject)]
        if 0 in ways or (shape := _shape(frame, value, subject, ways, move)) is None:
            return []
        turn = _turning_place(frame, move, shape)
        curve = Curve(value, move.name, WHOLE if turn else stretch(frame, move))
        readings = [(curve, relation) for relation in _TRENDS[shape]]
        found.append(asserted(frame, readings, words, varied=[move.name], negated=is_negated ^ (shape == "bent")))
        for reading, marked in _details(frame, curve, shape, ways, turn) if not is_negated else ():
            found.append(asserted(frame, [reading], marked or words, varied=[move.name]))
    return found


def _along(frame: Frame) -> Move | None:
    """The input that the curve runs along. Where none is said to move, it is the last one given a value."""
    placed = [s.variable for s in frame.settings if s.role in ("at", "above", "below", "held")]
    goes_on = not frame.is_first or frame.find("pronoun")
    if frame.own_moves or (frame.moves and (not placed or frame.moves[0].variable in placed or goes_on)):
        return frame.take_moves()[0] if len(frame.moves) == 1 else None
    inside = [s.variable for s in frame.settings if s.term.hedged or s.role in ("above", "below") or s.vague == "mid"]
    return Move((inside or placed)[-1]) if placed else None


def _shape(frame: Frame, value: Value, subject: Subject, ways: list[int], move: Move) -> str | None:
    turns = _turns(frame, value, subject, [way * move.way for way in ways])
    if len(ways) > 2 or len(turns) > 1 or 0 in turns:
        return None
    if frame.find("plateau") or (frame.find("then") and frame.find("flat", "hardly")):
        frame.take("flat", "hardly", "less", "affects")
        return None if len(ways) > 1 else "plateau"
    if turns:
        return "peak" if turns == {1} else "valley"
    named = ("steepens", "linear", "bent", "turn", *["steadily"] * (not ways))
    return next((tag for tag in named if frame.find(tag)), None)


def _turns(frame: Frame, value: Value, subject: Subject, said: list[int]) -> set[int]:
    """1 for each way in which the clause says that there is a peak, and -1 for a valley. `said` are its directions."""
    mention = next(iter(frame.terms.of_kind("output")), None)
    sign = mention.token.sign if mention and value.statistic == "mean" else 1
    turns = {sign * side for tag, side in (("peak", 1), ("valley", -1)) if frame.find(tag)}
    turns |= {word_sign(frame, word, value, subject, SUPERLATIVES) for word in frame.find(*SUPERLATIVES)}
    words = frame.find(*SUPERLATIVES, "peak", "valley")
    if len(said) == 2:
        turns.add(said[0])
    elif said and frame.find("both_ends"):
        turns.add(-said[0])
    elif said and words:
        # "Rises to a peak" and "peaks, then falls".
        turns |= {said[0] if word.index < words[0].index else -said[0] for word in frame.find(*RISING)}
    return turns - {0} if frame.find("turn") else turns


def _turning_place(frame: Frame, move: Move, shape: str) -> Setting | None:
    own = [setting for setting in frame.of_role("at", "above", "below", "to", "held") if setting.name == move.name]
    is_a_stretch = any(setting.name == move.name for setting in frame.of_role("from")) and not frame.find("then")
    if shape not in (*_GOALS, "plateau") or not own or is_a_stretch:
        return None
    if own[0].role == "held":
        here = frame.base.get(move.name)
        return replace(own[0], value=here) if isinstance(here, float) else None
    if len({setting.value for setting in own}) > 1:
        # Only one place is checked, so a clause that names several is left unread.
        frame.read.difference_update(frame.find(*RISING, *SHAPES))
    return own[0]


def _details(
    frame: Frame, curve: Curve, shape: str, ways: list[int], turn: Setting | None
) -> Iterator[tuple[Reading, list[Term]]]:
    """What else the clause says of the curve, each with the terms that say it: where it turns, how high, which way."""
    if shape in _GOALS:
        extreme = Extreme(curve.of, _GOALS[shape], {curve.input: curve.across})
        if turn:
            yield located(extreme, turn), [turn.term]
        for amount, _, _ in paired(frame, frame.amounts[:1]):
            yield (extreme, stated(amount)), [amount]
        return
    for way in ways:
        yield (curve, trend(way)), []
    if turn and not turn.vague:
        spans = Span(high=float(turn.value)), Span(low=float(turn.value))
        before, after = (Size(Slope(curve.of, curve.input, across=span)) for span in spans)
        yield (Ratio(after, before), _LEVELLED), [turn.term]
