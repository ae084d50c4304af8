"""Which output and which place each amount belongs to."""

from collections.abc import Iterator, Sequence

from isoline.crosscheck.claims import Region, Value, Within
from isoline.crosscheck.reading.context import Subject
from isoline.crosscheck.reading.frame import Frame
from isoline.crosscheck.reading.terms import Term
from isoline.language.binding import own_value, plausible


def subjects_of(frame: Frame, amount: Term) -> list[list[Value]]:
    """The values that an amount may be of: one list a subject, of which "strength" has two to choose from."""
    groups: dict[Subject, list[Value]] = {}
    for value, subject in frame.take_values():
        groups.setdefault(subject, []).append(value)
    if frame.statistic == "density":
        return list(groups.values())
    if fitting := [group for s, group in groups.items() if own_value(amount.token, s.variables[0]) is not None]:
        return fitting
    by_unit = [v for v in frame.model.outputs if amount.unit and own_value(amount.token, v) is not None]
    named = [variable for subject in frame.own_subjects for variable in subject.variables]
    has_its_own = any(other.unit and own_value(other.token, v) is not None for other in frame.amounts for v in named)
    is_another_outputs = len(by_unit) == 1 and (not named or has_its_own)
    if is_another_outputs and not (groups and amount.unit == "%"):
        return [[Value(by_unit[0].name, frame.statistic)]]
    is_a_share = amount.unit == "%" and frame.statistic != "reach"
    return list(groups.values()) if is_a_share or (named and not has_its_own) else []


def paired(
    frame: Frame, amounts: Sequence[Term], places: Sequence[Region] = ({},)
) -> Iterator[tuple[Term, list[Value], Region]]:
    """Each amount with its output and place: by unit, and then in the order of the text. The rest stay unread."""
    options = {amount: subjects_of(frame, amount) for amount in amounts}
    for amount, groups in options.items():
        peers = [other for other in amounts if options[other] == groups and not _restates(frame, other)]
        if len(groups) == len(places) == 1 and len(groups[0]) == len(peers) > 1:
            groups = [[value] for value in groups[0]]
        slots = [(amount, group, place) for group in groups for place in places]
        if len(peers) > 1 and len(slots) > 1:
            is_one_list = len(peers) == len(slots) and 1 in (len(groups), len(places))
            position = sum(other.index <= amount.index for other in peers) - 1
            slots = [slots[position]] if is_one_list else []
        if slots:
            frame.read.add(amount)
        yield from slots


def _restates(frame: Frame, amount: Term) -> bool:
    """As in "572 MPa (83 ksi)" is one amount."""
    before = frame.terms.before(amount, "about", "comma", "or", "per")
    return before.is_amount and before.unit not in ("", amount.unit) and bool(amount.unit)


def where(frame: Frame) -> list[Region]:
    """The places that a clause's values are at. After a move, that is where it ended."""
    moved = {move.name: move.end for move in frame.moves if move.end is not None and move.name not in frame.own}
    if frame.own_moves and all(move.end is not None for move in frame.own_moves):
        frame.take_moves()
        moved = {move.name: move.end for move in frame.moves if move.end is not None}
    elif frame.find("here") and not frame.find("pronoun"):
        moved = {}
    places = frame.take_places()
    if frame.own_places and len(frame.amounts) == 1 and frame.find("than"):
        # "Water instead of oil gives 356 HV".
        places = places[:1]
    return [{**moved, **place} for place in places or [{}]]


def is_level(frame: Frame, amount: Term, values: Sequence[Value]) -> bool:
    """Whether an amount is a value of the output, rather than a change in it."""
    if amount.role in ("from", "to", "by"):
        return amount.role != "by"
    if frame.statistic == "mean" and amount.unit != "%":
        variable = frame.model.output(values[0].output)
        size = own_value(amount.token, variable, difference=True)
        if not any(plausible(amount.token, frame.model.output(each.output)) for each in values):
            return size is not None and abs(size) > variable.span
        if size is not None and abs(size) > variable.span:
            return True
    if frame.terms.after(amount).has("up", "down", "better", "worse"):
        return False
    before = frame.terms.before(amount, "about", "filler")
    is_of_output = before.has("link") and frame.terms.before(before).kind == "output"
    return amount.role == "at" or (is_of_output and not frame.find("noun", "gap", "changes"))


def number_of(frame: Frame, amount: Term, value: Value, *, difference: bool = False) -> float | None:
    """An amount in its output's own unit."""
    return own_value(amount.token, frame.model.output(value.output), difference=difference) if value.output else None


def bound(role: str, number: float) -> Within:
    return Within(low=number) if role == "above" else Within(high=number)
