"""Filling the slots from one turn's wording."""

from collections.abc import Sequence
from dataclasses import replace

from isoline.agent.questions.amounts import Amount
from isoline.agent.questions.asides import read_asides
from isoline.agent.questions.conditions import accept_conditions
from isoline.agent.questions.foreign import refuse_foreign
from isoline.agent.questions.goals import read_wishes
from isoline.agent.questions.mentions import is_firm
from isoline.agent.questions.placing import Placer
from isoline.agent.questions.reading import Memory, Unclear
from isoline.agent.questions.scope import refuse_records
from isoline.agent.questions.slots import Levers, Slots
from isoline.agent.questions.values import read_values, worded_amounts
from isoline.agent.questions.vocabulary import WORDS, section
from isoline.agent.questions.wording import Wording
from isoline.data.units import convertible, unit_of
from isoline.data.variables import Variable
from isoline.explainers.query import Query

# The cues in which a negation has a meaning that the slots take up.
_NEGATING = ("names.excluded", "names.absent", "names.held", "names.guarded", "names.asked_of", "roles.withdrawn")

_CLOSE = 1.3


def fill_slots(wording: Wording, memory: Memory, levers: Levers) -> Slots:
    accepted = accept_conditions(wording)
    refuse_foreign(wording, accepted)
    asides = read_asides(wording)
    numbers = [index for index in wording.where("number") if index not in accepted | asides.numbers]
    refuse_records(wording, names_record=asides.names_record, has_values=bool(numbers))
    amounts = Placer(wording, numbers, _expected(wording, memory)).place()
    amounts = sorted(amounts + worded_amounts(wording, amounts, memory), key=lambda amount: amount.index)
    slots = Slots(chance=asides.chance, restated=accepted, levers=levers)
    read_values(wording, slots, amounts, memory)
    _read_outputs(wording, slots, amounts)
    _read_inputs(wording, slots, amounts)
    _reassign(wording, slots, memory)
    _require_negations_placed(wording, amounts)
    slots.wishes = read_wishes(wording, slots, amounts)
    slots.units = _units(wording, slots, amounts, memory)
    return slots


def _expected(wording: Wording, memory: Memory) -> dict[str, float]:
    """How likely the conversation makes each variable, for a number with no name."""
    expected: dict[str, float] = {}
    if query := memory.query:
        aimed = [limit.name for limit in query.limits] + list(query.outputs[: query.kind == "inverse"])
        expected = dict.fromkeys([*memory.point, *query.outputs], 0.5)
        expected |= dict.fromkeys(query.outputs if len(query.outputs) == 1 else (), 0.75)
        expected |= dict.fromkeys([*aimed, memory.focus], 1.5)
        expected |= _limits_in_play(wording, query)
        if wording.says("roles.corrected") and query.limits and query.limits[-1].name in query.outputs:
            # "Make that 1.25" corrects the limit that was given last.
            expected[query.limits[-1].name] = 2.5
        expected |= dict.fromkeys(query.inputs if query.kind == "inverse" else (), -1.0)
    if any(unit_of(token.unit).dimension == "energy" for token in wording.tokens):
        # "100 J at -50 °C" speaks of the output that is defined by that energy.
        expected |= dict.fromkeys(wording.model.card.definitions, 2.5)
    return expected


def _limits_in_play(wording: Wording, query: Query) -> dict[str, float]:
    """After a search on a table, a number close to a limit on an output is its new value, whatever else could be."""
    numbers = [wording.tokens[index].value for index in wording.where("number")]
    if query.kind not in ("optimise", "window") or not wording.model.card.from_table or len(numbers) != 1:
        return {}
    limits = [limit for limit in query.limits if limit.name in query.outputs]
    return {x.name: 3.5 for x in limits if any(end / _CLOSE <= numbers[0] <= end * _CLOSE for end in (x.low, x.high))}


def _read_outputs(wording: Wording, slots: Slots, amounts: Sequence[Amount]) -> None:
    excluded = wording.anchors("names.excluded")
    named = [wording.tokens[index] for index in wording.where("output") if index not in excluded]
    wished = {wording.tokens[index] for way in section("goals") for index in wording.anchors(f"goals.{way}")}
    named = [token for token in named if is_firm(token) or token in wished] if any(map(is_firm, named)) else named
    # "Strength" beside "yield" means the yield strength alone.
    exact = {token.variable for token in named if len(token.variables) == 1} | {a.variable for a in amounts}
    variables = [v for token in named for v in [v for v in token.variables if v in exact] or token.variables]
    slots.outputs = list(dict.fromkeys([*(variable.name for variable in variables), *slots.limits, *slots.targets]))
    left_out = [
        v.name for index in excluded if not wording.has(index, "level") for v in wording.tokens[index].variables
    ]
    slots.excluded = [name for name in left_out if name not in {*slots.outputs, *slots.at}]


def _read_inputs(wording: Wording, slots: Slots, amounts: Sequence[Amount]) -> None:
    taken = {amount.mention for amount in amounts} | set(wording.anchors("names.excluded"))
    has_levels = {token.variable for token in wording.tokens if token.kind == "level"}
    for index in (index for index in wording.where("input") if index not in taken):
        token = wording.tokens[index]
        unvalued = tuple(variable for variable in token.variables if variable.name not in slots.valued)
        if is_firm(token) and index in wording.anchors("names.held"):
            slots.held += [variable.name for variable in unvalued]
        elif unvalued:
            # The "compacts" of "20 mm compacts" are what is measured, and not the compaction pressure.
            is_thing = token.has("partial") and token.text.endswith("s") and wording.has(index - 1, "number")
            (slots.free if is_firm(token) and not is_thing else slots.faint).append(replace(token, variables=unvalued))
        elif (
            is_firm(token)
            and len(token.variables) == 1
            and token.variable not in has_levels
            and not is_story(wording, index)
        ):
            slots.repeated += [token.variable.name] * (token.variable.name not in slots.repeated)


def is_story(wording: Wording, index: int) -> bool:
    """Whether it stands in a remark before the question: "Nickel has got dearer. What is the yield at ...?"."""
    sentence = [*wording.outwards(index, -1, reach=40), index, *wording.outwards(index, 1, reach=40)]
    end = sentence[-1] + 1
    is_remark = wording.has(end, "'.") and end < len(wording.tokens) - 1
    return is_remark and not any(wording.has(place, "output", "number", "influence") for place in sentence)


def _reassign(wording: Wording, slots: Slots, memory: Memory) -> None:
    """After "oops, that was the finishing temperature", the last value belongs to another input."""
    value = memory.point.get(memory.focus)
    if wording.says("links.misnamed") and isinstance(value, float) and len(slots.free) == 1 and not slots.at:
        slots.at[slots.free.pop().variable.name] = value
        slots.excluded.append(memory.focus)


def _require_negations_placed(wording: Wording, amounts: Sequence[Amount]) -> None:
    """A negation that bears on a name or a value, and that no cue accounts for, is asked about."""
    placed = {index for cue in _NEGATING for match in wording.find(cue) for index in range(match.start, match.stop)}
    for match in wording.find("flags.negated_value"):
        is_bounded = any(match.anchor < a.index <= match.stop + 3 and a.role != "value" for a in amounts)
        if match.anchor not in placed and not is_bounded:
            said = wording.quote(match.start, match.stop - 1)
            span = wording.tokens[match.anchor].start, wording.tokens[match.stop - 1].end
            raise Unclear(f"I cannot place {said!r}. What should it be instead?", span)


def _units(wording: Wording, slots: Slots, amounts: Sequence[Amount], memory: Memory) -> dict[str, str]:
    """A unit on its own is the one to answer in. Failing that, it is the one that the user spoke in."""
    model, units = wording.model, dict[Variable, str]()
    for amount in (amount for amount in amounts if amount.token.unit and not amount.is_relative):
        alike = [v for v in model.outputs if v.unit == amount.variable.unit and amount.variable in model.outputs]
        units |= dict.fromkeys([amount.variable, *alike], amount.token.unit)
    for variable in (*model.inputs, *model.outputs) if wording.where("imperial", "metric") else ():
        units[variable] = (
            WORDS["imperial"].get(variable.unit, variable.unit) if wording.where("imperial") else variable.unit
        )
    solved = [model.input(name) for name in memory.query.inputs] if memory.query else []
    for index in (i for i, token in enumerate(wording.tokens) if token.unit and token.kind != "number"):
        if not wording.has(index - 1, "not", "per", "'of", "than"):
            unit, beside = wording.tokens[index].unit, _input_beside(wording, index)
            groups = (beside, model.outputs, [token.variable for token in slots.free], solved, model.inputs)
            fitting = ([v for v in group if convertible(unit, v.unit)] for group in groups)
            units |= dict.fromkeys(next(filter(None, fitting), []), unit)
    return {variable.name: unit for variable, unit in units.items() if convertible(unit, variable.unit)}


def _input_beside(wording: Wording, index: int) -> tuple[Variable, ...]:
    places = (place for place in (index + 1, index + 2, index - 1, index - 2) if wording.has(place, "input"))
    return next((wording.tokens[place].variables for place in places), ())
