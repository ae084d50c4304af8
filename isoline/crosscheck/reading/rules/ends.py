"""The two places that a clause compares: the start and the end of a change, or the rival and the subject."""

from collections.abc import Mapping

from isoline.crosscheck.claims import WHOLE, Span
from isoline.crosscheck.reading.frame import Frame
from isoline.crosscheck.reading.rules.signs import is_local, stretch
from isoline.crosscheck.reading.vocabulary import RISING
from isoline.crosscheck.reading.words.qualifiers import opposite_end
from isoline.data.variables import Point

Ends = tuple[Point, Point]


def two_places(frame: Frame) -> Ends | None:
    if frame.own_moves or _goes_on_with_a_move(frame):
        starts = {move.name: move.start for move in frame.moves if move.start is not None}
        ends = {move.name: move.end for move in frame.moves if move.end is not None}
        return (starts, ends) if len(starts) == len(ends) == len(frame.take_moves()) else None
    if len(frame.places) == 2 and (frame.own_places or not frame.own or frame.context.predicate):
        return _in_order(frame, *frame.take_places())
    is_comparison = frame.find("than", "beats", "trails", "same") or all(w.is_comparative for w in frame.find(*RISING))
    is_another_input = bool(frame.moves) and not frame.is_first and all(m.name not in frame.own for m in frame.moves)
    is_at_low_end = any(setting.vague == "low" for setting in frame.settings)
    # "Falls at low Mn" may be a slope there or a lower value, and "but by 69 °C at 1.4 Mn" is still about Cr.
    return _against_the_present(frame) if is_comparison or not (is_another_input or is_at_low_end) else None


def _goes_on_with_a_move(frame: Frame) -> bool:
    """A clause with conditions of its own repeats an earlier move only if it is plainly about the same effect."""
    if not frame.moves or frame.places:
        return False
    is_same_effect = not frame.is_first or bool(frame.find("effect", "pronoun", "then"))
    return not frame.own or (is_same_effect and all(move.end is not None for move in frame.moves))


def _in_order(frame: Frame, first: Point, second: Point) -> Ends | None:
    if frame.take("than", "beats", "trails") or not frame.own_places:
        return second, first
    one, *_, other = (setting.term for setting in frame.of_role("at") if setting.name in first)
    links = frame.terms.between(one, other)
    if len(frame.amounts) < 2 and (links.say(*RISING) or any(link.word == "as" for link in links)):
        # "A is stronger as B", "twice as high for A as for B".
        return second, first
    # With no "than" and no "to", a direction does not say which place is which.
    is_ordered = len(frame.amounts) > 1 or links.say("to") or frame.find("between") or not frame.find(*RISING, "factor")
    return (first, second) if is_ordered else None


def _against_the_present(frame: Frame) -> Ends | None:
    """One place against the point under discussion, the other of a pair, or the input's other end."""
    settings = frame.of_role("at")
    named: Point = {setting.name: setting.value for setting in settings}
    present: Point = {name: value for name in named if not isinstance(value := frame.base.get(name, WHOLE), Span)}
    if any(setting.term.has("referred") for setting in settings):
        pair = frame.context.pairs.get("place", ())
        present = next((place for place in pair if isinstance(place, Mapping) and place != named), present)
    elif all(setting.vague in ("low", "high") for setting in settings) and not (present and frame.find("here", "than")):
        present = {setting.name: opposite_end(setting, frame.model) for setting in settings}
    if present.keys() != named.keys() or present == named:
        return None
    than = next(iter(frame.take("than", "beats", "trails")), None)
    is_rival = (
        than and than.index < settings[-1].term.index and not frame.terms.after(than, "filler", "place").has("here")
    )
    return (named, present) if is_rival else (present, named)


def whole_range(frame: Frame) -> tuple[Point, Point] | None:
    if len(frame.moves) != 1 or frame.moves[0].variable.levels or frame.moves[0].step or frame.find("per"):
        return None
    move = frame.moves[0]
    if move.end is not None or (is_local(frame, move) and not frame.find("whole")):
        return None
    span = stretch(frame, frame.take_moves()[0])
    ends = [{move.name: max(span.low, move.variable.low)}, {move.name: min(span.high, move.variable.high)}][:: move.way]
    return ends[0], ends[1]
