"""Claims that compare the sizes of effects: of two inputs, of one input at two places, or of one on two outputs."""

import itertools
from typing import Literal

from isoline.crosscheck.claims import At, Change, Curve, Exceeds, Measure, Ratio, Size, Slope, Swing, Value, Within
from isoline.crosscheck.reading.assertions import Assertion, Reading, asserted, stated
from isoline.crosscheck.reading.context import Move, Subject
from isoline.crosscheck.reading.frame import Frame
from isoline.crosscheck.reading.rules.amounts import bound
from isoline.crosscheck.reading.rules.changes import roughly
from isoline.crosscheck.reading.rules.ends import Ends
from isoline.crosscheck.reading.rules.signs import effect_of, is_local, sign_of, stretch, trend
from isoline.crosscheck.reading.settings import MOVING
from isoline.crosscheck.reading.terms import Term, Terms
from isoline.crosscheck.reading.vocabulary import FACTORS, RISING
from isoline.crosscheck.reading.words.qualifiers import opposite_end, vague_value
from isoline.data.variables import Point
from isoline.language.phrases import key_of

Basis = Literal["unit", "local", "range"]

SAME = Within(1 / 1.15, 1.15, doubt=0.12)
# A lead of under this share is too close to call.
_LEAD = 0.03
# What "several times" allows.
_SEVERAL = Within(low=2.5, doubt=1.0)


def effect_sizes(frame: Frame) -> list[Assertion]:
    degree = _degree(frame)
    if not degree or not frame.moves or frame.statistic == "density":
        return []
    frame.read.update(degree)
    frame.take("than", "affects", "strong", "slight")
    moves, is_negated = list(frame.take_moves()), frame.take_negation()
    places = _two_places(frame)
    if places and len(moves) == 2:
        moves = [move for move in moves if move.name not in places[0]]
    if len(moves) == 1 and not places and len(frame.own_subjects) == 2 and frame.find("than", "same"):
        return _on_two_outputs(frame, degree, moves[0], negated=is_negated)
    places = places if len(moves) == 1 else None
    varied, found = [*(move.name for move in moves), *(places[0] if places else ())], []
    # "No other input matters more" puts its subject first, and denies nothing of it.
    is_denied = is_negated and not frame.find("others")
    for value, subject in frame.take_values():
        sizes = _at_two_places(frame, value, moves[0], places) if places else [_sizes(frame, value, m) for m in moves]
        groups = [[_relation(frame, degree, sizes[0][0], sizes[1][0])]] if places else _ranking(frame, degree, value)
        if not groups or (is_denied and len(groups) > 1):
            return []
        found += [asserted(frame, group, degree, varied=varied, negated=is_denied, needs_all=True) for group in groups]
        found += _stated_sizes(frame, sizes, varied)
        found += _direction(frame, degree, value, subject, moves[0], places[0] if places else {})
    return found


def _degree(frame: Frame) -> Terms:
    """The words that compare sizes. "Higher" in "Mn raises YS higher than Ni" is one, and no direction."""
    words = frame.find("beats", "trails", "most", "least", "second", "same", "factor", "ranked")
    if not frame.find("effect", "affects", "slope", "changes", "noun", "agent"):
        # "The lowest transition temperature" is an extreme of the output, and no ranking.
        words = [word for word in words if not word.has("highest", "lowest", "high", "low")]
        if len(frame.moves) == 1 and not (frame.find("than", *RISING) or frame.places or _as_much_as(frame)):
            # "It doubles" is said of the output.
            words = [word for word in words if not word.has("factor")]
    words += [word for word in frame.find("more", "less") if _is_of_an_effect(frame, word)]
    words = [word for word in words if word.kind != "output"]
    if not words and frame.find("than"):
        words += [word for word in frame.find("slight", "strong") if word.kind != "output"]
    if frame.find("effect", "slope") and not frame.amounts and len(frame.moves) > 1:
        words += frame.find("above")
    return Terms([*words, *(amount for amount in frame.amounts if amount.role == "times"), *_as_much_as(frame)])


def _is_of_an_effect(frame: Frame, word: Term) -> bool:
    others = [term for term in frame.find(*RISING) if term is not word]
    is_compared = frame.find("than") or len(frame.moves) > 1 or frame.places or frame.terms.after(word) in others
    return bool(
        frame.find("effect", "affects", "slope") or (is_compared and (others or frame.find("changes", "strong")))
    )


def _as_much_as(frame: Frame) -> list[Term]:
    markers = [word for word in frame.terms if word.word == "as"]
    is_of_size = markers and frame.terms.after(markers[0]).has("affects", "strong", "effect", "clear")
    return markers[:1] if len(markers) > 1 and (is_of_size or frame.find("not")) else []


def _bases(frame: Frame) -> list[Basis]:
    """Per unit, or across the range. Where the text does not say and it could matter, both must agree."""
    is_per_unit = frame.find("unit_basis", "slope") or any(move.step for move in frame.moves)
    ranged = [word for word in frame.find("whole") if not (is_per_unit and word.has("loosely_whole"))]
    if is_per_unit:
        return ["unit", "range"] if ranged else ["unit"]
    if not ranged and frame.find("here") and all(is_local(frame, move) for move in frame.moves):
        return ["unit", "local"] if len({variable.unit for variable in frame.model.inputs}) == 1 else ["local"]
    return ["range"]


def _size(frame: Frame, value: Value, move: Move, basis: Basis) -> Measure:
    if move.start is not None and move.end is not None:
        return Size(Change(value, {move.name: move.start}, {move.name: move.end}))
    if basis == "range" or move.variable.levels:
        return Swing(value, {move.name: stretch(frame, move)})
    is_here = isinstance(frame.conditions.get(move.name), float) and not frame.find("everywhere")
    step = move.variable.span if basis == "local" else move.step or next((m.step for m in frame.moves if m.step), 1.0)
    return Size(Slope(value, move.name, step, None if is_here else stretch(frame, move)))


def _sizes(frame: Frame, value: Value, move: Move) -> list[Measure]:
    return [_size(frame, value, move, basis) for basis in _bases(frame)]


def _relation(frame: Frame, degree: Terms, subject: Measure, rival: Measure) -> Reading:
    is_less = any(word.has("less", "trails", "least", "slight") and not word.has("more") for word in degree)
    if multiple := next((word for word in degree if word.has("factor") or word.role == "times"), None):
        factor = multiple.token.value if multiple.kind == "number" else FACTORS[key_of(multiple.word)]
        before = frame.terms.before(multiple, "filler", "about")
        edge = frame.terms.before(before) if before.has("than") else before
        relation = roughly(factor)
        if edge.has("more", "less", "above", "below"):
            frame.read.update((before, edge))
            relation = bound("above" if edge.has("more", "above") else "below", factor)
        return Ratio(rival, subject) if is_less and not edge.has("less") else Ratio(subject, rival), relation
    if frame.take("manifold") and not frame.find("not"):
        return Ratio(rival, subject) if is_less else Ratio(subject, rival), _SEVERAL
    if degree.say("same") or ([word.word for word in degree] == ["as"] and not frame.find("not")):
        return Ratio(subject, rival), SAME
    return (rival, Exceeds((subject,), _LEAD)) if is_less else (subject, Exceeds((rival,), _LEAD))


def _on_two_outputs(frame: Frame, degree: Terms, move: Move, *, negated: bool) -> list[Assertion]:
    values = [value for value, _ in frame.take_values()]
    if len(values) != 2 or len({frame.model.output(value.output).unit for value in values}) != 1:
        return []
    first, second = (_sizes(frame, value, move)[-1] for value in values)
    return [asserted(frame, [_relation(frame, degree, first, second)], degree, varied=[move.name], negated=negated)]


def _two_places(frame: Frame) -> Ends | None:
    """The subject and the rival: two places, or "at high Mn" against low, or "as Mn rises"."""
    if len(frame.places) == 2 and (frame.own_places or not frame.own):
        first, second = frame.take_places()
        return first, second
    vague, ways = [s for s in frame.of_role("at") if s.vague in ("low", "high")], frame.of_role("way")
    if len(vague) == len(frame.moves) == 1 and not frame.find("most", "least"):
        return {vague[0].name: vague[0].value}, {vague[0].name: opposite_end(vague[0], frame.model)}
    if len(frame.moves) == 2 and ways and not frame.find("than", "beats", "trails", "most", "least", "same"):
        high, low = ({ways[-1].name: vague_value(ways[-1].variable, end, frame.model)} for end in ("high", "low"))
        return (high, low) if float(ways[-1].value) > 0 else (low, high)
    return None


def _at_two_places(frame: Frame, value: Value, move: Move, places: Ends) -> list[list[Measure]]:
    size = _size(frame, value, move, "local" if is_local(frame, move) else "range")
    return [[At(Size(Slope(value, move.name)) if move.name in place else size, place)] for place in places]


def _ranking(frame: Frame, degree: Terms, value: Value) -> list[list[Reading]]:
    """One group of readings for each pair of inputs that is compared, with one reading for each basis."""
    moves = _subject_first(frame, degree)
    others = [Move(variable) for variable in frame.model.open_inputs({move.name for move in moves})]
    if degree.say("second") and len(moves) == 1 and others:
        size, *rivals = (_sizes(frame, value, move)[-1] for move in (*moves, *others))
        return [[(size, Exceeds(tuple(rivals), _LEAD, behind=1))]]
    groups = []
    for move, rival in _pairs(frame, degree, moves, others) if moves and not degree.say("second") else ():
        sizes = zip(_sizes(frame, value, move), _sizes(frame, value, rival), strict=True)
        groups.append([_relation(frame, degree, first, second) for first, second in sizes])
    return groups


def _subject_first(frame: Frame, degree: Terms) -> list[Move]:
    moves, named = list(frame.moves), frame.of_role("named")
    if not frame.own_moves:
        return moves
    first = frame.of_role(*MOVING)[0].term
    if len(moves) == 2 and len(named) > 2:
        # "Of Mn and Ni, Mn matters more."
        return sorted(moves, key=lambda move: move.name != named[-1].name)
    if not frame.follows_than(first) or (frame.find("others") and len(moves) > 1):
        return moves
    if len(moves) > 1:
        return [*moves[1:], moves[0]]
    # "..., which is smaller than the slope for Mn."
    earlier = [move for move in frame.context.moves if move.name != moves[0].name]
    return [*earlier, *moves] if len(earlier) == 1 and all(word.index < first.index for word in degree) else []


def _pairs(frame: Frame, degree: Terms, moves: list[Move], others: list[Move]) -> list[tuple[Move, Move]]:
    is_of_all = bool(frame.find("others")) or any(w.has("most", "least") and not w.has("more", "less") for w in degree)
    if degree.say("ranked", "chain"):
        return [*itertools.pairwise(moves), *((moves[-1], other) for other in others if is_of_all)]
    if len(moves) == 1 and not is_of_all:
        rivals = [
            m for m in frame.context.pairs.get("input", others) if isinstance(m, Move) and m.name != moves[0].name
        ]
        return [(moves[0], rivals[0])] if len(rivals) == 1 else []
    names_a_rival = frame.find("than", "beats", "trails", "same", "factor", "above") or any(
        w.role == "times" or w.word == "as" for w in degree
    )
    if not names_a_rival:
        return list(itertools.product(moves, others)) if is_of_all else []
    return [(moves[0], rival) for rival in moves[1:] + (others if is_of_all and not frame.find("rather") else [])]


def _stated_sizes(frame: Frame, sizes: list[list[Measure]], varied: list[str]) -> list[Assertion]:
    """As in "Mn (170 MPa), followed by Ni (26 MPa)"."""
    if (
        len(frame.amounts) != len(sizes)
        or len(frame.take_values()) != 1
        or any(a.role == "times" for a in frame.amounts)
    ):
        return []
    return [
        asserted(frame, [(size, stated(amount)) for size in options], [amount], varied=varied)
        for amount, options in zip(frame.take_amounts(), sizes, strict=True)
    ]


def _direction(
    frame: Frame, degree: Terms, value: Value, subject: Subject, move: Move, place: Point
) -> list[Assertion]:
    """As in "Mn raises strength more than Ni does", which also says that Mn raises it."""
    words = [word for word in frame.find(*RISING) if word not in degree]
    if not (sign := sign_of(frame, value, subject, besides=degree)):
        frame.read.difference_update(words)
        return []
    measure, way = effect_of(frame, value, move)
    if move.name in place:
        measure = Slope(value, move.name)
    elif isinstance(measure, Curve):
        measure = Slope(value, move.name, across=measure.across)
    return [asserted(frame, [(measure, trend(sign * way))], words, place=place, varied=[move.name])]
