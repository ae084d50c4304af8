"""The numbers of a question, each with its variable: as a filter on the records, or as a specification."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from isoline.agent.questions.amounts import tidy
from isoline.agent.questions.mentions import better_way
from isoline.agent.questions.reading import Unclear
from isoline.agent.questions.records.sheet import Sheet
from isoline.agent.questions.records.vocabulary import ROLES
from isoline.agent.questions.scope import labels
from isoline.data.variables import Variable
from isoline.explainers.lookups import Condition
from isoline.explainers.query import Limit
from isoline.language.binding import own_value, plausible
from isoline.language.tokens import Token

_OPPOSITE = {"above": "below", "below": "above"}
_SIDES = {"floor": "above", "ceiling": "below"}
# What may stand between a name and its number.
_GLUE = ("link", "be", "aux", "idle", "spec", "modal", "record", "floor", "ceiling", "it", "we", "pause")
_REACH = 7


@dataclass(frozen=True)
class Threshold:
    variable: Variable
    # "above", "below", "between", "outside", or nothing for a plain value.
    side: str
    values: tuple[float, ...]
    strict: bool
    # The end of a specification that it is said to be: "floor" or "ceiling".
    end: str
    # Its first and last tokens, and the unit in which it was given.
    place: tuple[int, int]
    unit: str

    @property
    def condition(self) -> Condition:
        low = -math.inf if self.side == "below" else min(self.values)
        return Condition(self.variable.name, low, math.inf if self.side == "above" else max(self.values), self.strict)


def read_thresholds(sheet: Sheet, expected: Sequence[str]) -> list[Threshold]:
    """A number that fits no variable stays free. `expected` are the variables under discussion."""
    roles: dict[int, tuple[str, int, int]] = {}
    for role in ROLES:
        roles |= {m.anchor: (role, m.start, m.stop - 1) for m in sheet.take(role, leaving=("name",))}
    roles |= {index: ("", index, index) for index in sheet.free("number")}
    found: list[Threshold] = []
    for index, (role, first, last) in sorted(roles.items()):
        numbers = [sheet.tokens[i] for i in range(first, last + 1) if sheet.has(i, "number")]
        numbers = [replace(number, unit=number.unit or numbers[-1].unit) for number in numbers]
        known = [*(t.variable.name for t in found[-1:]), *expected]
        if variable := _owner(sheet, numbers[0], first, last, known, is_plain=not role):
            sheet.used.add(index)
            found.append(_threshold(sheet, variable, numbers, role, (first, last)))
        else:
            sheet.used -= set(range(first, last + 1))
    return found


def _threshold(sheet: Sheet, variable: Variable, numbers: list[Token], role: str, place: tuple[int, int]) -> Threshold:
    words = range(place[0], place[1] + 1)
    end = next((end for end in _SIDES if any(sheet.has(i, end) for i in (*words, place[1] + 1))), "")
    sheet.used |= {place[1] + 1} if sheet.has(place[1] + 1, "spec", *_SIDES) else set()
    # "It only reached 292" states a result, and "did it reach 300?" a limit.
    side = _SIDES.get(role, role) if role != "reach" else "" if sheet.has(place[0] - 1, "'only") else "above"
    if role in ("better", "worse"):
        if better_way(variable) is None:
            raise Unclear(f"Is that above or below {numbers[0].text}?", (sheet.span(*place)[0], numbers[0].start))
        side = "above" if (role == "better") == (better_way(variable) == "higher") else "below"
    if any(sheet.has(i, "quality") and sheet.has(i, "up", "down") and sheet.tokens[i].sign < 0 for i in words):
        side = _OPPOSITE.get(side, side)
    is_open = any(sheet.has(i, "inclusive", "or", "and", "'+", "'plus") for i in words)
    strict = side in _OPPOSITE and role not in (*_SIDES, "reach") and not is_open
    if sheet.has(place[0], "not") and side in _OPPOSITE:
        side, strict = _OPPOSITE[side], not strict
    values = tuple(tidy(own_value(number, variable) or 0.0) for number in numbers)
    if not side and sheet.has(place[0] - 1, "except", "not") and values[0] in (variable.low, variable.high):
        # "Ignoring the 7-day tests" leaves those above, if none are younger.
        side, strict = "above" if values[0] == variable.low else "below", True
        sheet.used.add(place[0] - 1)
    return Threshold(
        variable,
        "outside" if any(sheet.has(i, "'outside") for i in words) else side,
        values,
        strict,
        end,
        place,
        numbers[0].unit,
    )


def _owner(
    sheet: Sheet, number: Token, first: int, last: int, expected: Sequence[str], *, is_plain: bool
) -> Variable | None:
    """By the name within its words, after them or before them; else by its unit and its size."""
    is_margin = any(match.start == last for match in sheet.find("margin", anywhere=True))
    is_decade = number.unit == "s" and sheet.has(first - 1, "'in")
    if is_margin or is_decade or (sheet.has(last + 1, "records", "'days", "'weeks", "'months") and not number.unit):
        return None
    before = first - 1
    while (
        first - before < _REACH
        and not sheet.has(before, "name", "stop")
        and (before in sheet.used or sheet.has(before, *_GLUE))
    ):
        before -= 1
    after = last + 1 + sheet.has(last + 1, "'of", "'in", "'on", "'for", "spec")
    # In "Si over 0.9 Mg under 0.8", Mg has a number of its own.
    is_spoken_for = sheet.has(after + 1, "above", "below", "between", "number") and sheet.has(before, "name")
    is_spoken_for = is_spoken_for and not number.has("none")
    places = [
        i for i in (*range(first, last + 1), *[after] * (not is_spoken_for), before) if sheet.has(i, "input", "output")
    ]

    def fitting(variables: Sequence[Variable], margin: float) -> list[Variable]:
        return [variable for variable in variables if plausible(number, variable, margin)]

    everything = list(sheet.heats.variables.values())
    # In "tensile for the 0.5 wire", 0.5 could be no tensile, and is one of the diameters.
    # Nor does "strength at 28" give a strength.
    is_setting = sheet.has(first - 1, "'at") and first == last
    rivals = [v for v in everything if v.name in expected or any(v in sheet.tokens[i].variables for i in places)]
    is_result = not is_setting and any(v in sheet.model.outputs for v in fitting(rivals, 0.5))
    is_named = any(
        sheet.has(i, "input") and (first - 1 <= i <= last + 1 or fitting(sheet.tokens[i].variables, 0.5))
        for i in places
    )
    if is_plain and not (is_result or is_named):
        settings = [variable for variable in sheet.model.inputs if _is_usual(sheet, number, variable)]
        if len(settings) == 1 and not any(v != settings[0] and v in sheet.model.inputs for v in fitting(rivals, 0.0)):
            return settings[0]
    # Nor does "the strength of parts pressed above 650 MPa", if that could be a pressure.
    is_worked = any(match.stop == first for match in sheet.find("worked", anywhere=True)) and before != first - 2
    is_setting = is_setting or (is_worked and bool(fitting(sheet.model.inputs, 0.1)))
    for margin in (1.0, math.inf):
        for place in places:
            is_beside = margin == 1.0 or first - 2 <= place <= last + 1
            if (
                (owners := fitting(sheet.tokens[place].variables, margin))
                and is_beside
                and not (is_setting and place == before and sheet.has(place, "output"))
            ):
                owners = owners if len(owners) == 1 else fitting(owners, 0.0) or owners
                if len(owners) > 1:
                    raise Unclear(
                        f"Do you mean {labels(owners, 'or')}?", sheet.span(place), choices=[v.name for v in owners]
                    )
                sheet.used.add(place)
                return owners[0]
    named = [variable for index in sheet.where("output", "input") for variable in sheet.tokens[index].variables]
    # With no name, no unit and no word that makes it a limit, only its size speaks for a number.
    is_bare = is_plain and not (number.unit or sheet.where("spec", "versus", *_SIDES))
    if is_bare and (number.has("spelled") or sheet.has(last + 1, "name")):
        return None
    likely = [v for v in fitting(everything, 0.5 if is_bare else 1.0) if not (is_setting and v in sheet.model.outputs)]
    for group in (
        named,
        [v for v in everything if v.name in expected[:1]],
        [v for v in everything if v.name in expected],
    ):
        if len(owners := [variable for variable in likely if variable in group]) == 1:
            return owners[0]
    likely = likely or (fitting(everything, math.inf) if number.unit else [])
    if len(likely := fitting(likely, 0.1) or likely) > 1:
        end = sheet.span(last)[1]
        raise Unclear(f"Which is {number.text}: {labels(likely, 'or')}?", (end, end), choices=[v.name for v in likely])
    # A percentage may be a rate or a share of anything.
    return likely[0] if likely and not (number.unit == "%" and likely[0] in sheet.model.inputs) else None


def _is_usual(sheet: Sheet, number: Token, variable: Variable) -> bool:
    value = None if variable.levels else own_value(number, variable)
    return bool(value and sheet.is_setting(variable.name, value))


def as_limit(sheet: Sheet, threshold: Threshold) -> Limit:
    """ "Failed under 300" and "must be over 300" are one limit, so a comparison alone does not tell its side."""
    variable, (first, last), value = threshold.variable, threshold.place, threshold.values[0]
    if len(threshold.values) == 2:
        return Limit(variable.name, *sorted(threshold.values))
    stated = {side: end for end, side in _SIDES.items()}
    rule = sheet.model.card.practice.specs.get(variable.name)
    own = {rule.low: "floor", rule.high: "ceiling"}.get(value, "") if rule else ""
    usual = own or {"higher": "floor", "lower": "ceiling"}.get(better_way(variable) or "", "")
    is_past_spec = any(sheet.has(i, "spec") for i in range(first + 1, last + 2))
    is_required = any(sheet.has(i, "'must", "'should", "'need+", "meet") for i in range(first - 3, first))
    if any(sheet.has(i, "reach") for i in range(first, last)):
        end = "floor"
    elif threshold.end or not threshold.side:
        end = threshold.end or usual
    elif is_past_spec and threshold.strict:
        end = stated[_OPPOSITE[threshold.side]]
    elif is_required or (not threshold.strict and usual in ("", stated[threshold.side])):
        end = stated[threshold.side]
    else:
        # Against the usual side, "spec under 40" and "failed over 40" may each mean a maximum.
        is_spec = bool(sheet.where("spec", "'ppk", "'cpk", "meet")) and not sheet.has(first - 1, "fail")
        end = stated[threshold.side if is_spec else _OPPOSITE[threshold.side]]
        is_plain = end == usual or (sheet.tokens[first].kind == "mark" and stated[threshold.side] == usual)
        end = usual if is_plain or own else "" if usual or not is_spec else end
    if not end:
        number = next(sheet.tokens[i] for i in range(first, last + 1) if sheet.has(i, "number"))
        question = f"Is {number.text} the minimum or the maximum {variable.label}?"
        raise Unclear(question, (sheet.span(first)[0], number.start), choices=("minimum", "maximum"))
    return Limit(variable.name, low=value) if end == "floor" else Limit(variable.name, high=value)
