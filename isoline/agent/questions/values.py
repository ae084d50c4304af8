"""From each variable's amounts to its value, its move or its limits."""

import math
from collections.abc import Sequence
from dataclasses import replace

from isoline.agent.questions.amounts import BOUNDS, Amount, tidy
from isoline.agent.questions.mentions import better_way, is_firm, is_name, name_words
from isoline.agent.questions.reading import Memory, Unclear
from isoline.agent.questions.scope import choices, labels
from isoline.agent.questions.slots import Slots, Value
from isoline.agent.questions.vocabulary import MULTIPLES
from isoline.agent.questions.wording import Wording
from isoline.data.numbers import trimmed
from isoline.data.units import unit_of
from isoline.data.variables import Point, Variable
from isoline.explainers.plant import recipe_specs
from isoline.explainers.query import Limit, Query
from isoline.language.tokens import Token

# Where "high Mn", "low Mn" and the two ends lie in an input's range.
_SHARES = {"high": 0.85, "low": 0.15, "top": 1.0, "bottom": 0.0}
# The roles that state a value, by their place in a move.
_STATED = {"from": 0, "value": 1, "corrected": 1, "low": 1, "high": 1, "to": 2}
_NEVER_ABSENT = ("temperature", "speed", "length")
_MOVES = ("delta", "factor")


def worded_amounts(wording: Wording, numbered: Sequence[Amount], memory: Memory) -> list[Amount]:
    """Amounts that are given in words: "no Mo", "at high Mn", "double the V"."""
    amounts = _multiples(wording, memory)
    for cue in ("absent", *_SHARES):
        for index in wording.anchors(f"names.{cue}"):
            token, variable = wording.tokens[index], wording.tokens[index].variable
            is_numbered = any(a.mention == index or (a.variable == variable and cue != "absent") for a in numbered)
            could_be = not variable.levels and (
                cue != "absent" or unit_of(variable.unit).dimension not in _NEVER_ABSENT
            )
            if is_firm(token) and len(token.variables) == 1 and could_be and not is_numbered:
                value = variable.low + _SHARES[cue] * variable.span if cue in _SHARES else 0.0
                value = float(trimmed(value, 3)) if cue in ("high", "low") else tidy(value)
                amounts.append(Amount(index, Token("number", value=value), variable, "value", index))
    return amounts


def _multiples(wording: Wording, memory: Memory) -> list[Amount]:
    amounts = []
    for index in wording.where(*MULTIPLES):
        token = wording.tokens[index]
        near = [*wording.outwards(index, 1, "pause", "number", "from", reach=4), *wording.outwards(index, -1, reach=4)]
        if (
            token.kind != "word"
            or wording.has(index + 1, "'check+", "number", "unknown")
            or wording.has(index + 1, "to")
        ):
            continue
        name = next((place for place in near if is_name(wording.tokens[place])), None)
        if name is None and not memory.focus:
            raise Unclear(f"{wording.quote(index).capitalize()} which input?", (token.end, token.end))
        variable = wording.model.input(memory.focus) if name is None else wording.tokens[name].variable
        factor = next(MULTIPLES[tag] for tag in token.tags if tag in MULTIPLES)
        amounts += [
            Amount(index, Token("number", tags=frozenset({"signed"}), value=factor), variable, "factor", name)
        ] * (not variable.levels)
    return amounts


def read_values(wording: Wording, slots: Slots, amounts: Sequence[Amount], memory: Memory) -> None:
    for variable in sorted(wording.model.inputs, key=lambda variable: not variable.levels):
        if variable.levels:
            _set_values(slots, variable, _levels(wording, slots, variable, memory))
        elif own := _standing(amounts, variable):
            _read_input(wording, slots, own, memory)
    for variable in wording.model.outputs:
        if own := _standing(amounts, variable):
            _read_output(wording, slots, own, memory)


def _standing(amounts: Sequence[Amount], variable: Variable) -> list[Amount]:
    """The variable's amounts that were not taken back or corrected."""
    own = [amount for amount in amounts if amount.variable == variable]
    last = max((place for place, amount in enumerate(own) if amount.role == "corrected"), default=0)
    standing = [amount for amount in own[last:] if amount.role != "withdrawn"]
    if own and not standing:
        raise Unclear(f"What is {variable.label} instead?", lead=f", {variable.name}")
    return standing


def _levels(wording: Wording, slots: Slots, variable: Variable, memory: Memory) -> list[Value]:
    named = {i: wording.tokens[i] for i in wording.where("level") if wording.tokens[i].variable == variable}
    for index, token in named.items():
        if not token.name:
            raise Unclear(f"Which {variable.label}: {choices(variable, token.text)}?", wording.span(index))
    barred = set(wording.anchors("names.excluded")).intersection(named)
    for index in named:
        if index - 2 in barred and wording.has(index - 1, "or", "and"):
            barred.add(index)
    # "A in place of B" is a move from B, unless it amends a question or sets the terms of a search.
    starts = set(wording.anchors("names.replaced") or wording.anchors("names.left")).intersection(named)
    if len(named) == 2 and not (memory.query or wording.where("best", "highest", "lowest", "'cheapest")):
        barred -= starts
    wanted: list[Value] = [token.name for index, token in named.items() if index not in barred]
    if wanted or not barred:
        return sorted(wanted, key=lambda level: all(level != named[index].name for index in starts))
    rest = tuple(level for level in variable.levels if all(level != named[index].name for index in barred))
    rest = tuple(level for level in rest if level in (memory.query or Query("about")).choices.get(variable.name, rest))
    if len(rest) == 1:
        return [*rest]
    if not rest:
        raise which_of(variable, variable.levels)
    slots.choices[variable.name] = rest
    return []


def which_of(variable: Variable, levels: tuple[str, ...]) -> Unclear:
    return Unclear(f"Which {variable.label}: {choices(replace(variable, levels=levels))}?", lead=f", {variable.name}")


def _set_values(slots: Slots, variable: Variable, values: Sequence[Value]) -> None:
    distinct = list(dict.fromkeys(values))
    if len(distinct) > 2:
        question = f"I compare two values of {variable.label} at a time. Which two?"
        raise Unclear(question, lead=f", sorry, {variable.name}")
    if len(distinct) == 2:
        slots.pairs[variable.name] = distinct[0], distinct[1]
    elif distinct:
        slots.at[variable.name] = distinct[0]


def _read_input(wording: Wording, slots: Slots, amounts: list[Amount], memory: Memory) -> None:
    variable, name = amounts[0].variable, amounts[0].variable.name
    # No setting is better or worse in itself: "is 1.6 Mn better than 1.2 Mn?" compares two.
    plain = BOUNDS if wording.says("flags.pinned") else ("better", "worse")
    if len({amount.value for amount in amounts if amount.role == "below"}) == 2:
        # Nor are "under 2 kN" and "under 5 kN" both limits.
        plain = BOUNDS
    amounts = [replace(amount, role="value") if amount.role in plain else amount for amount in amounts]
    if len(amounts) == 1 and name not in memory.point and _is_whole_value(wording, amounts[0]):
        amounts = [replace(amounts[0], role="value")]
    roles = {amount.role for amount in amounts}
    values = [a.value for a in sorted((a for a in amounts if a.role in _STATED), key=lambda a: _STATED[a.role])]
    if "tolerance" in roles and not values and isinstance(known := memory.point.get(name), float):
        amounts = [replace(amounts[0], token=Token("number", value=known), role="value"), *amounts]
    if bound := _limit([amount for amount in amounts if amount.role not in ("low", "high")]):
        if "tolerance" in roles:
            values = [tidy(bound.low), tidy(bound.high)]
        else:
            slots.bounds[name] = bound
    for amount in amounts:
        base = values[-1] if values else memory.point.get(name)
        if amount.role in _MOVES and base is None:
            base = _typical_start(wording, amount, {**memory.point, **slots.at})
        if amount.role in _MOVES and base is not None and len(set(values)) < 2:
            # "Up by 0.3 to 1.5" ends at 1.5, whereas "add 0.3 to 1.5" starts there.
            moved_to = "to" in roles and not wording.near(amount.index, -1, "'add+", reach=3)
            values = [_moved(wording, amount, float(base), backwards=moved_to), float(base)][:: 1 if moved_to else -1]
        elif amount.role == "step" or (amount.role == "tolerance" and not values):
            slots.stepped.append(name)
    _set_values(slots, variable, values)
    slots.ranges += [name] * (name in slots.pairs and bool(roles & {"low", "from", "tolerance"}))
    slots.moved += [name] * (name in slots.at and "to" in roles)
    slots.stepped += [name] * (name in slots.at and roles == {"from"} and _is_directed(wording, amounts[0]))


def _is_whole_value(wording: Wording, amount: Amount) -> bool:
    """Neither "take 45% off the height", for a reduction, nor the V of "1.7 Mn plus 0.07 V" is a move."""
    is_listed = wording.has(amount.index - 1, "'plus") and wording.has(amount.index - 3, "number", "input")
    is_in_range = amount.variable.low <= amount.token.value <= amount.variable.high
    return amount.role == "delta" and is_in_range and (is_listed or "reduction" in name_words(amount.variable))


def _typical_start(wording: Wording, amount: Amount, known: Point) -> float:
    """A move that says nothing of its start is made from the typical case, or the grade's, if there is room for it."""
    model, variable = wording.model, amount.variable
    # To "add 0.3 Mo" is to add it to a steel that has none.
    is_first_addition = variable.low == 0 and wording.has(amount.index - 1, "'add+")
    start = 0.0 if is_first_addition else float(model.row(known)[model.column(variable.name)])
    end = _moved(wording, amount, start)
    if variable in model.shorthands or end == start or not variable.low <= end <= variable.high:
        raise Unclear(f"Starting from what {variable.label}?", lead=f", from {variable.name}")
    return start


def _is_directed(wording: Wording, amount: Amount) -> bool:
    before = wording.outwards(amount.index, -1, "pause", reach=5)
    return any(wording.has(index, "up", "down") and not wording.has(index, "name") for index in before)


def _moved(wording: Wording, amount: Amount, base: float, *, backwards: bool = False) -> float:
    """The value after a move or, `backwards`, before it."""
    direction = 1 if amount.token.has("signed") else _direction(wording, amount)
    if amount.role == "factor":
        factor = 1 / amount.value if amount.value > 1 and direction < 0 else amount.value
    elif amount.is_relative:
        factor = 1 + direction * amount.value / 100
    else:
        return tidy(base + direction * amount.value * (-1 if backwards else 1))
    return tidy(base / factor if backwards and factor else base * factor)


def _direction(wording: Wording, amount: Amount) -> int:
    near = [
        *wording.outwards(amount.index, 1, "pause", "and", "number", reach=2 + wording.has(amount.index + 1, "'of")),
        *wording.outwards(amount.index, -1),
    ]
    for index in near:
        token = wording.tokens[index]
        if is_firm(token) and amount.variable not in token.variables:
            continue
        if wording.has(index, "better", "worse", "stricter", "looser") and amount.variable in wording.model.outputs:
            return 1 if wording.has(index, "better", "stricter") == (better_way(amount.variable) != "lower") else -1
        if wording.has(index, "up", "down", "'off", "'out") and not wording.has(index, "'another"):
            return token.sign * (1 if wording.has(index, "up") else -1)
    return 1


def _limit(amounts: Sequence[Amount]) -> Limit | None:
    low, high = -math.inf, math.inf
    for before, amount in zip([None, *amounts], amounts, strict=False):
        if amount.role in ("above", "low", "worse" if better_way(amount.variable) == "lower" else "better"):
            low = amount.value
        elif amount.role in (*BOUNDS, "high"):
            high = amount.value
        elif amount.role == "tolerance" and before:
            reach = abs(before.value * amount.value / 100 if amount.is_relative else amount.value)
            low, high = before.value - reach, before.value + reach
    is_open = (low, high) == (-math.inf, math.inf)
    return None if is_open else Limit(amounts[0].variable.name, min(low, high), max(low, high))


def _read_output(wording: Wording, slots: Slots, amounts: list[Amount], memory: Memory) -> None:
    variable, last = amounts[0].variable, amounts[-1]
    is_move = any(wording.has(i, "up", "down", "move", "from") for i in wording.outwards(amounts[0].index, -1, reach=4))
    if [amount.role for amount in amounts] == ["from", "to"] and (wording.where("zone") or not is_move):
        amounts = [replace(amounts[0], role="low"), replace(last, role="high")]
    if margins := [amount for amount in amounts if amount.index in wording.anchors("flags.margin")]:
        slots.limits[variable.name] = _inside_spec(wording, margins[0])
    elif limit := _limit(amounts):
        slots.limits[variable.name] = limit
    elif last.role in _MOVES:
        slots.targets[variable.name] = _moved(wording, last, _present_value(wording, slots, amounts, memory))
    elif last.role in ("step", "tolerance"):
        raise Unclear(f"What {variable.label} do you want to reach?", wording.span(last.index))
    else:
        slots.loose += [
            a.token for a in amounts if not a.token.unit and (a.mention is None or abs(a.mention - a.index) > 3)
        ]
        # In "we get 480 and need 520", the first is only where things stand.
        wanted = [a for a in amounts if wording.near(a.index, -1, "want", "to", reach=3)]
        slots.targets[variable.name] = (wanted or [a for a in amounts if a.role != "from"] or amounts)[-1].value


def _inside_spec(wording: Wording, margin: Amount) -> Limit:
    spec, size = recipe_specs(wording.model).get(margin.variable.name), replace(margin, role="delta")
    if not spec or size.is_relative or spec.high - spec.low <= 2 * size.value:
        raise Unclear(f"With that margin, what must {margin.variable.label} be?", (0, len(wording.text)))
    return Limit(spec.name, tidy(spec.low + size.value), tidy(spec.high - size.value))


def _present_value(wording: Wording, slots: Slots, amounts: Sequence[Amount], memory: Memory) -> float:
    """What "50 MPa more" is counted from: a stated value, the last limit or target, or the prediction at the point."""
    model, name, query = wording.model, amounts[0].variable.name, memory.query
    if amounts[0].role in ("value", "from"):
        return amounts[0].value
    limits = [limit for limit in (query.limits if query else ()) if limit.name == name]
    if len(ends := [end for limit in limits for end in (limit.low, limit.high) if math.isfinite(end)]) == 1:
        return ends[0]
    if query and query.target is not None and query.outputs[0] == name:
        return query.target
    point = {**memory.point, **slots.at}
    if (point or model.card.from_table) and model.in_range(model.row(point)[None])[0]:
        return float(model.mean(name, model.row(point)[None])[0])
    raise Unclear(f"Starting from what values of {labels(model.inputs)}?", lead=", at")
