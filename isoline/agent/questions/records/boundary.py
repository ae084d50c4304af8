"""Whether a turn is about the records or for the model, and its reading as the one or the other."""

from dataclasses import replace

import numpy as np

from isoline.agent.questions.figures import in_figures
from isoline.agent.questions.levers import pulls_levers
from isoline.agent.questions.reading import Declined, Memory, Reading, Unclear, unanswered
from isoline.agent.questions.records.asks import Composer
from isoline.agent.questions.records.points import ModelReader, read_for_model
from isoline.agent.questions.records.request import FAILING, Request
from isoline.agent.questions.records.sheet import Sheet
from isoline.agent.questions.scope import refuse_other_tasks
from isoline.agent.questions.wording import Wording
from isoline.data.units import unit_of
from isoline.errors import IsolineError
from isoline.estimators.model import Model
from isoline.explainers.query import COST, Query

# An input with so few values is a setting, such as a test's age, by which records can be picked.
_MOST_SETTINGS = 20


def read_turn(model: Model, text: str, memory: Memory, read: ModelReader) -> Reading:
    text = in_figures(text)
    last = memory.query if memory.query and memory.query.lookup else None
    try:
        expects_heat = bool(last and last.lookup and last.lookup.among.heats)
        request = Request(Sheet(model, text, expects_heat=expects_heat), last)
        is_a_plan = not (request.heats or request.parts.periods) and pulls_levers(Wording(model, text))
        if not (is_a_plan or _is_for_model(request) or _stays_with_model(request, memory)):
            is_sure = _is_surely_records(request)
            try:
                if is_sure or _leans_to_records(request):
                    return _looked_up(request, memory.query or Query("about"))
            except (Unclear, Declined) as doubt:
                refuse_other_tasks(Wording(model, text))
                is_history = request.sheet.where("past") and request.sheet.where("output") and not memory.point
                if is_sure or is_history or not (request.unread() or getattr(doubt, "agreed", None) is not None):
                    raise
        reading = read_for_model(request, memory, read)
    except (Unclear, Declined, IsolineError) as reason:
        return replace(unanswered(reason, text, memory), of_records=True)
    sheet = request.sheet
    return replace(
        reading, of_records=reading.of_records or bool(sheet.where("heat", "period")) or _is_surely_records(request)
    )


def _looked_up(request: Request, last: Query) -> Reading:
    if request.doubt:
        raise request.doubt
    query = Composer(request).query()
    # What was said of the plant outlasts a lookup.
    units = {name: unit for name, unit in last.units.items() if name == COST} | dict(query.units)
    remembered = replace(query, costs=last.costs, given=last.given, units=units)
    return Reading("answered", query, memory=Memory(remembered), of_records=True)


def _is_for_model(request: Request) -> bool:
    sheet = request.sheet
    if request.says("accuracy") and not (request.parts.periods or request.parts.latest or request.says("recent")):
        return True
    is_judged = request.says(*FAILING, "passed", "ppk")
    has_limit = any(t.variable in sheet.model.outputs for t in request.thresholds)
    is_counted = (
        request.says("ppk", "rate", "count") or sheet.says("which") or sheet.says("records") or request.has_last
    )
    is_supposed = sheet.free("modal") and not (
        is_counted and has_limit and (is_judged or request.earlier.ask == "failures")
    )
    is_remark = all(
        sheet.has(i, "chatter") and not sheet.has(i + 1, "number", "name", "to") for i in sheet.free("modal")
    )
    if sheet.find("model") or sheet.says("advice") or sheet.says("what_to_change") or (is_supposed and not is_remark):
        return not (
            has_limit and sheet.where("spec") and request.earlier.ask == "failures" and not sheet.where("input")
        )
    settings = [t for t in request.thresholds if not t.side and t.variable not in sheet.model.outputs]
    if not settings or (request.heats and request.says("why")) or request.says("count") or sheet.says("which"):
        return False
    is_discrete = all(
        len(values := np.unique(sheet.heats.values(t.variable.name))) <= _MOST_SETTINGS and t.values[0] in values
        for t in settings
    )
    is_asked = request.says("mean", "median", "spread", "summary", "ppk", "rate", "time", *FAILING) or sheet.says(
        "records"
    )
    goes_on = request.has_last and sheet.says("continues")
    return bool(request.heats) or not (is_discrete and (is_asked or goes_on or request.parts.periods))


def _stays_with_model(request: Request, memory: Memory) -> bool:
    """With no word of heats or dates, a trend may be along an input, and a spread that of the last prediction."""
    sheet = request.sheet
    if request.heats or request.parts.periods or request.parts.latest or request.per or sheet.where("records"):
        return False
    is_related = sheet.where("input") and sheet.where("output") and not sheet.where("'and", "'time", "'date")
    is_of_point = not request.has_last and memory.query and not sheet.where("name", "past", "record")
    is_pointed_at = sheet.where("it") and request.says(*FAILING, "mean")
    return bool(
        not sheet.tokens
        or (is_related and request.says("moved", "time", "trend") and not request.says("mean", "count", *FAILING))
        or (is_of_point and (request.says("spread", "trend") or is_pointed_at))
    )


def _is_surely_records(request: Request) -> bool:
    sheet = request.sheet
    is_dated = request.parts.periods and not all(sheet.quote(i).casefold() == "today" for i in sheet.where("period"))
    is_failing = request.says(*FAILING) or (
        request.says("passed") and (request.says("rate", "count") or sheet.where("records"))
    )
    has_age = any(unit_of(variable.unit).dimension == "time" for variable in sheet.model.inputs) and sheet.where("'time")
    is_timed = request.says("recheck", "accuracy") or (
        request.says("time", "recent") and (not (sheet.where("input") or has_age) or sheet.where("'drift+"))
    )
    goes_on = request.has_last and (sheet.says("continues") or sheet.says("one_heat") or bool(sheet.where("them")))
    is_cued = request.says("ppk", "mean", "median") or is_failing or is_timed or sheet.says("records")
    return bool(request.heats or is_dated or request.parts.latest or request.per or is_cued or goes_on)


def _leans_to_records(request: Request) -> bool:
    sheet = request.sheet
    is_cued = request.says("mean", "median", "spread", "count", "rate", "time", "since_when")
    is_trend = request.says("trend") and not (sheet.where("input") and sheet.where("output"))
    is_terse = request.has_last and not (sheet.where("input") and sheet.where("output"))
    is_past = sheet.where("past") and (
        request.thresholds or request.says("summary", "passed") or sheet.says("one_heat")
    )
    return bool(is_cued or is_trend or is_terse or is_past or request.parts.periods or sheet.says("leaning"))
