"""Which way each output is wanted: "the toughest weld", "yield as high as possible", "best elongation"."""

from collections.abc import Sequence

from isoline.agent.questions.amounts import BOUNDS, Amount
from isoline.agent.questions.mentions import better_way
from isoline.agent.questions.reading import Unclear
from isoline.agent.questions.slots import Slots
from isoline.agent.questions.vocabulary import section
from isoline.agent.questions.wording import Wording
from isoline.data.variables import Variable
from isoline.explainers.query import Goal

_TURNED = {"max": "min", "min": "max"}


def read_wishes(wording: Wording, slots: Slots, amounts: Sequence[Amount]) -> dict[str, str]:
    wishes: dict[str, str] = {}
    # The "min" of "500 MPa min" is spent on a limit.
    spent = {index for amount in amounts if amount.role in BOUNDS for index in amount.cue}
    superlatives = [(index, way) for way in section("goals") for index in wording.anchors(f"goals.{way}")]
    settings = {amount.index for amount in amounts if amount.variable in wording.model.inputs}
    for index, way in sorted(superlatives):
        # "The highest 28-day strength": the number is a condition of the output.
        is_qualified = wording.has(index + 2, "output") and index + 1 in settings
        governed = [index + 2] if is_qualified else _governed(wording, index, way)
        if governed is None or index in spent or wording.near(index, -1, "not", "'data", "'both", "'all", reach=2):
            continue
        for token in (wording.tokens[place] for place in governed):
            name = next((v.name for v in token.variables if v.name in slots.outputs), None)
            # The highest toughness is the lowest transition temperature, and so is the "lowest Charpy".
            is_turned = token.sign < 0 and not (way == "min" and token.text.casefold().startswith(("charpy", "cvn")))
            if name and wishes.get(name, "best") == "best":
                wishes[name] = _TURNED.get(way, way) if is_turned else way
        if not governed:
            wishes.setdefault("", way)
    return wishes


def _governed(wording: Wording, index: int, way: str) -> list[int] | None:
    """The outputs that a superlative is about, or None if it is about something else: "the biggest effect"."""
    if wording.has(index, "output"):
        return [index]
    if wording.has(index, "foreign") or wording.has(index + 1, "foreign"):
        return []
    is_of_cause = index in (*wording.anchors("flags.superlative_cause"), *wording.anchors("flags.extent"))
    if is_of_cause or wording.has(index + 1, "not_a_goal") or (way in _TURNED and _is_of_input(wording, index)):
        return None
    for place in wording.outwards(index, 1, "pause", "contrast", "above", "below", "number", reach=7):
        if wording.has(place, "output"):
            is_listed = wording.has(place + 1, "and") and wording.has(place + 2, "output")
            is_limited = wording.near(place + 2, 1, "number", "above", "below", reach=2)
            return [place, place + 2] if is_listed and not is_limited else [place]
        if wording.has(place, "and", "'with", "'keep+", "not"):
            break
    return [place for place in wording.outwards(index, -1, "number", reach=7) if wording.has(place, "output")][:1]


def _is_of_input(wording: Wording, index: int) -> bool:
    """As in "the lowest possible Mn", but not in "where does toughness peak along Mn?"."""
    name = next(
        (
            i
            for i in wording.outwards(index, 1, reach=3)
            if not wording.has(i, "qualifier", "'of", "and", "highest", "lowest")
        ),
        index,
    )
    is_direct = name == index + 1 or not wording.has(index - 1, "output", "be")
    return is_direct and wording.has(name, "input", "factor") and not wording.has(name, "faint")


def as_goal(variable: Variable, wish: str) -> Goal:
    if wish in _TURNED:
        return "max" if wish == "max" else "min"
    if (way := better_way(variable)) is None:
        raise Unclear(f"Do you want the highest or the lowest {variable.label}?", lead=f". {variable.name}")
    return "max" if (way == "higher") == (wish == "best") else "min"
