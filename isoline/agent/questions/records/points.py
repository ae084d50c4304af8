"""A question for the model that speaks of the records: a heat becomes its point, and a period is declined."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from isoline.agent.questions.reading import Declined, Memory, Reading, Unclear
from isoline.agent.questions.records.request import Request
from isoline.agent.questions.records.sheet import Sheet
from isoline.agent.questions.records.singling import single_heat, which_heat
from isoline.agent.questions.scope import labels
from isoline.agent.questions.turn import SEARCHES, without
from isoline.data.variables import Point
from isoline.errors import UnknownNameError
from isoline.explainers.lookups import Condition, Lookup, Selection
from isoline.explainers.query import Query

ModelReader = Callable[[str, Memory], Reading]
# With two spaces after it, so that it can be found again.
_IT = "it  "


def at_last_point(request: Request, query: Query, point: Point) -> Query:
    """After a prediction, "what have we actually got?" is of the records there, or else of those nearest."""
    sheet, lookup = request.sheet, query.lookup or Lookup("summary")
    is_open = (lookup == Lookup("summary") and not request.says("summary")) or sheet.says("in_fact")
    if lookup.among.heats or sheet.says("whole") or not (is_open or sheet.says("there")):
        return query
    stated = {lookup.by, *(condition.name for condition in lookup.among.where)}
    where, rare = list(lookup.among.where), []
    for name, value in without(point, stated).items():
        if isinstance(value, str):
            where.append(Condition(name, levels=(value,)))
        elif name in sheet.heats.variables and sheet.is_setting(name, value):
            where.append(Condition(name, value, value))
        else:
            rare.append(name)
    if not rare:
        return replace(query, lookup=replace(lookup, among=replace(lookup.among, where=tuple(where))))
    if lookup in (Lookup("summary"), Lookup("list")):
        return Query("reliability", query.outputs, at=point, units=query.units)
    raise Unclear(f"To select records, give a range of {rare[0]}. Which?", lead=f" with {rare[0]}")


def read_for_model(request: Request, memory: Memory, read: ModelReader) -> Reading:
    sheet = request.sheet
    _refuse_periods(request)
    if point := _point(request):
        return _at_heat(request, point, memory, read)
    if request.has_last:
        reading = read(sheet.text, Memory(_lasting(memory, Query("about", request.last.outputs))))
        return reading if reading.query and reading.query.kind != "about" else replace(reading, memory=memory)
    reading = read(sheet.text, memory)
    if memory.of_heat:
        _require_input(sheet, reading.query, "there")
    kept = [*reading.memory.point.items(), *reading.memory.earlier.items()]
    is_of_heat = memory.of_heat and any(value in kept for value in (*memory.point.items(), *memory.earlier.items()))
    return replace(reading, memory=replace(reading.memory, of_heat=is_of_heat))


def _at_heat(request: Request, point: Point, memory: Memory, read: ModelReader) -> Reading:
    """It is read as a follow-up to a prediction at the heat's inputs, with "it" for the heat."""
    sheet, last, text, said = request.sheet, request.last, request.sheet.text, "that heat"
    places = [(index, index) for index in sheet.where("heat")]
    places += [(m.start, m.stop - 1) for sign in ("one_heat", "latest") for m in sheet.find(sign, anywhere=True)]
    if places:
        (start, end), said = sheet.span(*places[0]), sheet.quote(*places[0])
        text = f"{text[:start].removesuffix('the ')} {_IT} {text[end:]}"
    if sheet.says("predicts") and not sheet.where("name", "number"):
        text = "predict everything"
    reading = read(text, Memory(_lasting(memory, Query("predict", last.outputs, at=point, limits=last.limits)), point))
    _require_input(sheet, query := reading.query, f"for {said}")
    if query is None:
        # The reply must find the heat again.
        if pending := reading.pending:
            pending = replace(pending, before=pending.before.replace(_IT, said), after=pending.after.replace(_IT, said))
        return replace(reading, memory=memory, pending=pending, of_records=True)
    if query.kind != "about":
        varied = () if query.kind in ("rank", "predict", "why", "reliability") else query.inputs
        query = replace(query, at={**without(point, [*varied, *query.start, *query.end]), **query.at})
    held = replace(reading.memory, query=query, point={**point, **reading.memory.point}, of_heat=True)
    return replace(reading, query=query, memory=held)


def _require_input(sheet: Sheet, query: Query | None, where: str) -> None:
    """With every input free, nothing would be left of the heat."""
    is_open = query and query.kind in SEARCHES and not query.inputs and (where != "there" or sheet.where("it"))
    if is_open or (sheet.says("what_to_change") and not sheet.where("input")):
        question = f"Which input would you change in that heat: {labels(sheet.model.inputs, 'or')}?"
        raise Unclear(question, (0, len(sheet.text)), f"and {where}, show the effect of")


def _lasting(memory: Memory, query: Query) -> Query:
    last = memory.query or query
    return replace(query, units=last.units, costs=last.costs, given=last.given)


def _refuse_periods(request: Request) -> None:
    """A period in a clause of its own may be the story: "last week we ran 0.9 Si. What will we get?"."""
    sheet = request.sheet
    spans = [(index, index) for index in sheet.where("period") if sheet.quote(index).casefold() != "today"]
    spans += [(index, index + 1) for index in request.cues["recent"] if sheet.has(index + 1, "records")]
    spans += [(m.start, m.stop - 1) for m in sheet.find("latest", anywhere=True) if sheet.has(m.anchor, "number")]
    asking = {match.start for match in sheet.find("model", anywhere=True)}
    for first, last in spans:
        clause = sheet.clause(first)
        words = [index for index in clause if not first <= index <= last]
        is_asked = asking.intersection(clause) or sheet.has(clause.start, "what", "how")
        has_values = any(sheet.has(index, "number") for index in words) and clause.stop < len(sheet.tokens) - 1
        is_told = any(sheet.has(i, "we", "past") for i in words) and not any(sheet.has(i, "records") for i in words)
        is_alone = clause.start == 0 and clause.stop >= len(sheet.tokens) - 1
        if is_asked or is_alone or not (has_values or is_told):
            raise Declined(
                f"The model is fitted to all the records, so it cannot answer for {sheet.quote(first, last)!r} alone. "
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
        raise which_heat(sheet)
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
