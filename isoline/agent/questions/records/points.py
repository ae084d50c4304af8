"""A question for the model that speaks of the records: a heat becomes its point, and a period is declined."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from isoline.agent.questions.reading import Declined, Memory, Reading, Unclear
from isoline.agent.questions.records.request import Request
from isoline.agent.questions.records.singling import single_heat
from isoline.agent.questions.scope import labels
from isoline.agent.questions.turn import SEARCHES, without
from isoline.data.variables import Point
from isoline.errors import UnknownNameError
from isoline.explainers.lookups import Lookup, Selection
from isoline.explainers.query import Query

ModelReader = Callable[[str, Memory], Reading]


def read_for_model(request: Request, memory: Memory, read: ModelReader) -> Reading:
    sheet, text = request.sheet, request.sheet.text
    _refuse_periods(request)
    if not (point := _point(request)):
        if request.has_last:
            last = request.last
            return _keeping(read(text, Memory(Query("about", last.outputs, units=last.units))), memory)
        reading = read(text, memory)
        is_of_heat = memory.of_heat and any(memory.point.get(n) == v for n, v in reading.memory.point.items())
        return replace(reading, memory=replace(reading.memory, of_heat=is_of_heat))
    places = [(i, i) for i in sheet.where("heat")]
    places += [(m.start, m.stop - 1) for sign in ("one_heat", "latest") for m in sheet.find(sign, anywhere=True)[:1]]
    for start, end in [sheet.span(*place) for place in places[:1]]:
        text = f"{text[:start].removesuffix('the ')} it {text[end:]}"
    if sheet.says("predicts") and not sheet.where("name", "number"):
        text = "predict everything"
    last = request.last
    reading = read(text, Memory(Query("predict", last.outputs, at=point, limits=last.limits, units=last.units), point))
    query = reading.query
    is_open = query is not None and query.kind in SEARCHES and not query.inputs
    if is_open or (sheet.says("what_to_change") and not sheet.where("input")):
        question = f"Which input would you change in that heat: {labels(sheet.model.inputs, 'or')}?"
        said = sheet.quote(*places[0]) if places else "that heat"
        raise Unclear(question, (0, len(sheet.text)), f"for {said}, show the effect of")
    if query is None:
        # The reply must find the heat again.
        pending = (
            reading.pending
            and replace(
                reading.pending, before=reading.pending.before.replace(" it ", f" {sheet.quote(*places[0])} ", 1)
            )
            if places
            else reading.pending
        )
        return replace(reading, memory=memory, pending=pending, of_records=True)
    if query.kind != "about":
        varied = () if query.kind in ("rank", "predict", "why", "reliability") else query.inputs
        query = replace(query, at={**without(point, [*varied, *query.start, *query.end]), **query.at})
    held = replace(reading.memory, query=query, point={**point, **reading.memory.point}, of_heat=True)
    return replace(reading, query=query, memory=held)


def _keeping(reading: Reading, memory: Memory) -> Reading:
    return reading if reading.query and reading.query.kind != "about" else replace(reading, memory=memory)


def _refuse_periods(request: Request) -> None:
    """A period in a clause of its own, with values, is the story: "last week we ran 0.9 Si. What will we get?"."""
    sheet = request.sheet
    places = [i for i in sheet.where("period") if sheet.quote(i).casefold() != "today"]
    places += [m.anchor for m in sheet.find("latest", anywhere=True) if sheet.has(m.anchor, "number")]
    for index in places:
        clause = sheet.clause(index)
        is_asked = any(m.start in clause for m in sheet.find("model", anywhere=True)) or sheet.has(
            clause.start, "what", "how"
        )
        is_story = any(sheet.has(i, "we", "past") for i in clause) and not is_asked
        has_values = (
            any(sheet.has(i, "number") and i != index for i in clause)
            and not is_asked
            and clause.stop < len(sheet.tokens) - 1
        )
        if not (is_story or has_values):
            raise Declined(
                f"The model is fitted to all the records, so it cannot answer for {sheet.quote(index)!r} alone. "
                "Leave the period out, or ask for that period's means, failures or trend."
            )


def _point(request: Request) -> Point:
    """The inputs of the heat that is meant, if one is. Beside values, a name that the records lack is only a label."""
    sheet, heats, names = request.sheet, request.sheet.heats, request.heats
    has_values, is_supposed = bool(sheet.where("number")), bool(sheet.where("'if"))
    if names and has_values and not is_supposed and (len(names) > 1 or not heats.has_names):
        return {}
    if len(names) > 1:
        raise Declined("The model starts from one heat at a time. Ask about each in turn.")
    name = names[0] if names else ""
    if request.parts.latest == 1 and not name and (is_supposed or not has_values):
        name = single_heat(sheet.model, Query("records", lookup=Lookup("list", Selection(latest=1))))
    points_back = sheet.where("it", "'if", "'have") or sheet.says("continues") or sheet.says("what_to_change")
    if not name and request.has_last and (points_back or not sheet.where("output")):
        name = single_heat(sheet.model, request.last) if points_back or request.earlier.among.heats else ""
    if not name and sheet.says("one_heat") and request.has_last:
        raise Unclear("Which heat?", sheet.span(sheet.find("one_heat", anywhere=True)[0].stop - 1), lead="heat")
    if not name:
        return {}
    try:
        entry = heats.find(name)[0]
    except UnknownNameError:
        if has_values and not is_supposed:
            return {}
        raise
    if point := sheet.model.point(np.array([heats.values(v.name)[entry] for v in sheet.model.inputs])):
        return point
    raise Declined("None of that heat's inputs was recorded. State their values instead.")
