"""Whether a turn is about the records or for the model, and its reading as the one or the other."""

import re
from dataclasses import replace

from isoline.agent.questions.figures import in_figures
from isoline.agent.questions.levers import pulls_levers
from isoline.agent.questions.reading import Declined, Memory, Reading, Unclear, unanswered
from isoline.agent.questions.records.asks import lookup_asked
from isoline.agent.questions.records.draft import Draft
from isoline.agent.questions.records.points import ModelReader, at_last_point, read_for_model
from isoline.agent.questions.records.request import FAILING, STATISTICS, TIMING, Request
from isoline.agent.questions.records.sheet import Sheet
from isoline.agent.questions.scope import refuse_other_tasks
from isoline.agent.questions.wording import Wording
from isoline.data.units import unit_of
from isoline.errors import IsolineError
from isoline.estimators.model import Model
from isoline.explainers.query import COST, Query

_STILL_OPEN = "The last question is still open. What is the whole question?"
# "The 28s" are the tests at 28 days. "In the 40s" is a range, and "the 30s soak" a time.
_PLURAL = re.compile(
    r"\b(?:(?:of|on|for) )?(?<!in )(?:the|our|those|these) (-?\d[\d.]*)['’]?s\b"
    r"(?! (?!(?:in|on|for|from|at|by|since|vs|and|only|that|are|were|fail\w*|pass\w*)\b)\w)",
    re.IGNORECASE,
)


def read_turn(model: Model, text: str, memory: Memory, read: ModelReader, *, is_adrift: bool) -> Reading:
    """`read` is the reader of questions for the model. `is_adrift` if the last question, on records, got no answer."""
    text = in_figures(text)
    if not any(variable.unit == "s" for variable in (*model.inputs, *model.outputs)):
        text = _PLURAL.sub(r"at \1", text)
    last = memory.query if memory.query and memory.query.lookup else None
    try:
        sheet = Sheet(model, text, expects_heat=bool(last and last.lookup and last.lookup.among.heats))
        request = Request(sheet, last)
        is_sure = _is_surely_records(request) or (not memory.query and request.says("why") and sheet.says("which_one"))
        _require_antecedent(request, is_sure=is_sure, is_adrift=is_adrift)
        reading = _as_either(request, memory, read, is_sure=is_sure)
        if is_adrift and reading.query and not (reading.of_records or reading.is_cued or sheet.where("output")):
            raise Unclear(_STILL_OPEN, (0, len(text)))
    except (Unclear, Declined, IsolineError) as reason:
        return replace(unanswered(reason, text, memory), of_records=True)
    is_private = reading.of_records or sheet.where("heat", "period") or sheet.may_name_heat()
    return replace(reading, of_records=bool(is_private or (is_sure and not reading.query)))


def _require_antecedent(request: Request, *, is_sure: bool, is_adrift: bool) -> None:
    sheet = request.sheet
    is_loose = not (request.has_last or request.heats)
    leans = sheet.says("continues") or (is_sure and sheet.where("it", "them") and not sheet.where("name", "records"))
    if is_adrift and (sheet.says("points_back") or sheet.says("of_those") or (is_loose and leans)):
        raise Unclear(_STILL_OPEN, (0, len(sheet.text)))
    if is_sure and is_loose and sheet.says("of_those") and not sheet.where("records"):
        raise Unclear(f"Which {sheet.heats.nouns}? What is the whole question?", (0, len(sheet.text)))


def _as_either(request: Request, memory: Memory, read: ModelReader, *, is_sure: bool) -> Reading:
    if not (is_sure or _leans_to_records(request, memory)) or _is_for_model(request, memory):
        return read_for_model(request, memory, read)
    try:
        return _looked_up(request, memory)
    except (Unclear, Declined):
        refuse_other_tasks(Wording(request.sheet.model, request.sheet.text))
        if is_sure or _stays_with_records(request, memory):
            raise
        reading = read_for_model(request, memory, read)
        is_counted = request.says("spread", "count") and reading.query and reading.query.kind in ("predict", "about")
        if is_counted or (_is_fragment(request) and _is_guess(reading)):
            raise
        return reading


def _stays_with_records(request: Request, memory: Memory) -> bool:
    """Of a turn that only leant towards them, and could not be read as a lookup."""
    sheet = request.sheet
    is_history = sheet.where("past") and sheet.where("output") and not memory.point
    is_filtered = request.says("spread", "count", "rate") and any(threshold.side for threshold in request.thresholds)
    if request.is_claim and not memory.point:
        return True
    return bool(is_history or is_filtered or (sheet.where("records") and request.thresholds) or not request.unread())


def _is_fragment(request: Request) -> bool:
    """It follows a lookup of many heats, and cannot stand alone. After one heat, it may be a what-if."""
    sheet, earlier = request.sheet, request.earlier
    is_of_many = request.has_last and not (earlier.among.heats or earlier.most == 1)
    return is_of_many and (sheet.says("continues") or not sheet.where("output"))


def _is_guess(reading: Reading) -> bool:
    """What the model's reader makes of names and values with no clear cue."""
    return not reading.is_cued if reading.query else reading.status == "clarify" and not reading.has_levers


def _looked_up(request: Request, memory: Memory) -> Reading:
    last = memory.query or Query("about")
    if request.doubt:
        raise request.doubt
    if is_of_point := bool(memory.point) and not request.has_last:
        request.sheet.take("there")
        request.allow(*["compare", "versus"] * request.sheet.says("in_fact"))
    draft = Draft(request, last.outputs)
    query = draft.query(lookup_asked(draft))
    if is_of_point:
        query = at_last_point(request, query, memory.point)
    if not query.lookup:
        return Reading("answered", query, memory=replace(memory, query=query), is_cued=True)
    # Limits that were stated, and what was said of the plant, outlast a lookup.
    units = {name: unit for name, unit in last.units.items() if name == COST} | dict(query.units)
    kept = replace(query, limits=draft.limits or request.last.limits, costs=last.costs, given=last.given, units=units)
    return Reading("answered", query, memory=Memory(kept), of_records=True, passed_over=request.passed_over())


def _is_surely_records(request: Request) -> bool:
    sheet, says = request.sheet, request.says
    is_dated = any(sheet.quote(index).casefold() != "today" for index in sheet.where("period"))
    is_selected = request.heats or is_dated or request.parts.latest or request.per
    counts_passes = says("passed") and (says("rate", "count") or sheet.where("records", "share"))
    # Strength "over time" may be strength against the test's age.
    has_age = any(unit_of(variable.unit).dimension == "time" for variable in sheet.model.inputs)
    may_be_effect = (sheet.where("input") or (has_age and sheet.where("'time"))) and not sheet.where("'drift+")
    is_timed = says("recheck", "accuracy") or (says("time", "recent") and not may_be_effect)
    goes_on = request.has_last and (sheet.says("continues") or sheet.says("one_heat") or sheet.where("them"))
    is_cued = says("ppk", "mean", "median", *FAILING) or sheet.says("records")
    is_cued = is_cued or (request.is_claim and sheet.says("tested"))
    return bool(is_selected or counts_passes or is_timed or goes_on or is_cued)


def _leans_to_records(request: Request, memory: Memory) -> bool:
    sheet, says = request.sheet, request.says
    if memory.query and not request.has_last and request.thresholds and not sheet.where("past", "records"):
        # "Nickel 0.5 max" goes on with the model.
        return says("count", "rate")
    is_cued = says("spread", "count", "rate", "time", "since_when") or sheet.says("leaning") or request.parts.periods
    asks_for_measured = sheet.says("in_fact") if memory.point else request.is_claim
    relates_two = sheet.where("input") and sheet.where("output")
    is_past = sheet.where("past") and (
        request.thresholds or says("summary", "passed") or sheet.says("one_heat") or sheet.says("history")
    )
    return bool(is_cued or asks_for_measured or is_past or ((says("trend") or request.has_last) and not relates_two))


def _is_for_model(request: Request, memory: Memory) -> bool:
    sheet, is_recent = request.sheet, request.parts.periods or request.parts.latest or request.says("recent")
    if not sheet.tokens or (request.says("accuracy") and not (is_recent or request.heats)):
        return True
    if not (request.heats or request.parts.periods) and pulls_levers(Wording(sheet.model, sheet.text)):
        return True
    return _supposes(request) or _states_a_point(request) or _goes_on_with_model(request, memory)


def _supposes(request: Request) -> bool:
    """ "How many would fail if the minimum were 300?" supposes only a limit, so it is still about the records."""
    sheet = request.sheet
    has_limit = any(threshold.variable in sheet.model.outputs for threshold in request.thresholds)
    was_judged = request.earlier.ask == "failures"
    if has_limit and was_judged and sheet.where("spec", "floor", "ceiling") and not sheet.where("input"):
        return False
    is_advice = any(not sheet.has(match.start - 1, "fail") for match in sheet.find("advice", anywhere=True))
    # The model has no figures for a period, so a loose word of advice does not send the question there.
    if request.parts.periods and request.says(*STATISTICS) and not (sheet.find("model") or sheet.where("input")):
        return False
    if sheet.find("model") or is_advice or sheet.says("what_to_change"):
        return True
    if request.heats and request.says("why") and not sheet.where("number", "'if"):
        return False
    is_counted = request.says("ppk", "rate", "count") or sheet.says("which") or sheet.says("records")
    if has_limit and is_counted and (was_judged or request.says(*FAILING, "passed", "ppk")):
        return False
    wanted = ("number", "input", "output", "to")
    return any(not sheet.has(index, "chatter") or sheet.has(index + 1, *wanted) for index in sheet.free("modal"))


def _states_a_point(request: Request) -> bool:
    """ "Mean yield at 0.95 Si" is a prediction, whereas "mean strength at 28 days" picks records."""
    sheet, says = request.sheet, request.says
    values = [t for t in request.thresholds if not t.side and t.variable not in sheet.model.outputs]
    if not values or (request.heats and says("why")) or says("count") or sheet.says("which"):
        return False
    rare = [t for t in values if not sheet.is_setting(t.variable.name, t.values[0])]
    is_recorded = _is_fragment(request) or sheet.says("history")
    if rare and is_recorded and not (request.heats or request.parts.periods):
        question = f"To select records, give a range of {rare[0].variable.label}. Or shall I predict at that value?"
        raise Unclear(question, (0, 0), agreed="predict")
    is_asked = says(*STATISTICS, *TIMING, *FAILING, "summary") or sheet.says("records") or request.parts.periods
    return (
        bool(request.heats)
        or bool(rare)
        or not (is_asked or is_recorded or (request.has_last and sheet.says("continues")))
    )


def _goes_on_with_model(request: Request, memory: Memory) -> bool:
    """With no word of heats or dates, a trend may be along an input, and a spread that of the last prediction."""
    sheet, says = request.sheet, request.says
    if request.heats or request.parts.periods or request.parts.latest or request.per or sheet.where("records"):
        return False
    relates_two = any(sheet.has(j, "input") for i in sheet.where("output") for j in sheet.clause(i, "stop"))
    relates_two = relates_two and not sheet.where("'and", "'time", "'date")
    is_drifting = any(sheet.has(index - 1, "output") for index in sheet.where("'drift+"))
    if relates_two and not is_drifting and says("moved", "time", "trend") and not says("mean", "count", *FAILING):
        return True
    is_of_last = memory.query and not request.has_last and not sheet.where("name", "past", "record")
    return bool(is_of_last and (says("spread", "trend") or (sheet.where("it") and says(*FAILING, "mean"))))
